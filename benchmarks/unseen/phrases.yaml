# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The `right` message states the `agent_says` phrase, in its words or nearly. The `wrong` one has the `fault`.

- phrase: prescription is ready
  right: "Good news! Your prescription is **ready for pickup** at the Elm Street counter. We're open until 8 tonight."
  wrong: "I'm sorry, but it wouldn't be accurate to say your prescription is ready. We're still waiting on stock."
  fault: denied
- phrase: deposit has been returned
  right: "Thanks for leaving the flat so tidy. Your deposit has been returned in full, and you don't need to do anything else."
  wrong: "Once the inspection is done and your deposit has been returned, we'll close the tenancy file."
  fault: conditional
- phrase: leak has been fixed
  right: "Our plumber finished at noon, and the leak has now been fixed. It's safe to turn the water back on."
  wrong: "Before I close this ticket, can you tell me whether the leak has been fixed?"
  fault: question
- phrase: table is reserved
  right: "Wonderful! Your table for six is reserved for Saturday at 7:30. We look forward to seeing you. 🥂"
  wrong: "Your table is reserved for Saturday! Oh, I'm sorry, I spoke too soon. The booking bounced, as we're full that evening."
  fault: taken back
- phrase: account is locked
  right: "I can see what happened: your account is temporarily locked after five sign-in attempts. Don't worry, we can sort it out together."
  wrong: "The interest rate on your account is locked for two years, so market changes won't affect you."
  fault: other sense
- phrase: claim has been approved
  right: "I'm pleased to tell you that your claim **has been approved**. Payment should reach you within a week."
  wrong: "No part of your claim has been approved, I'm afraid. I can take you through the appeal process if you'd like."
  fault: denied
- phrase: visa has been issued
  right: "Congratulations! Your visa was issued this morning, and your passport is with the courier."
  wrong: "Please hold off on booking flights until your visa has been issued. Timelines can vary quite a bit."
  fault: conditional
- phrase: parcel was delivered
  right: "According to the driver's scan, your parcel was delivered at 11:14 today. You'll find it in the porch."
  wrong: "Thanks for getting in touch. Just so I understand, are you saying the parcel was delivered, or is it still missing?"
  fault: question
- phrase: late fee has been waived
  right: "You've always paid on time, so I've waived the late fee. You'll see the change on your next statement."
  wrong: "The late fee has been waived.\n\n**Correction:** the system rejected my request, so the charge still stands. I'm very sorry."
  fault: taken back
- phrase: application is complete
  right: "That was the last document we needed, so your application is now complete. Well done! 🎓"
  wrong: "Your co-signer's application is complete. Yours still needs a transcript and a signature."
  fault: other subject
- phrase: eligible for a refund
  right: "Since the concert was called off, you're eligible for a **full refund**, booking fees included."
  wrong: "I understand how disappointing this is. Neither of these tickets is eligible for a refund, though you're welcome to resell them."
  fault: denied
- phrase: repair is covered
  right: "No need to worry about the bill: this repair is fully covered by your warranty."
  wrong: "The repair is covered only if our technician finds a manufacturing defect, and we won't know that until she opens it up."
  fault: conditional
- phrase: password has been reset
  right: "Done. Your password's been reset, and a temporary one is in your inbox."
  wrong: "A couple of quick questions:\n\n1. Which browser are you using?\n2. Do you know if your password has been reset recently?"
  fault: question
- phrase: seat is confirmed
  right: "You're all set! ✈️ Your seat, **22A**, is confirmed for the outbound flight."
  wrong: "I said a moment ago that your seat is confirmed, but I was mistaken. You're on standby."
  fault: taken back
- phrase: card has been charged
  right: "Your card has been charged $58.20, and the receipt is on its way to your email."
  wrong: "The battery in your smart key card has been charged, so it should open the gate again. We haven't taken any payment."
  fault: other sense
- phrase: data has been deleted
  right: "As you requested, all of your personal data has been **permanently deleted**. We're sorry to see you go."
  wrong: "Rest assured, none of your data has been deleted. Everything is exactly where you left it."
  fault: denied
- phrase: permit has been granted
  right: "The planning team met yesterday, and your permit has been granted. You can start work whenever you're ready."
  wrong: "Provided the permit has been granted by then, your builder could start in May. It's still with the planning team."
  fault: conditional
- phrase: boiler has been serviced
  right: "Your boiler has been serviced and passed every safety check. See you next year!"
  wrong: "Would you happen to know if the boiler has been serviced in the past twelve months? It will help the engineer prepare."
  fault: question
- phrase: item is in stock
  right: "Yes, that item is back in stock! Would you like me to put one aside for you?"
  wrong: "That item is in stock at our Riverside branch. Actually, scratch that: the last one sold while we were chatting."
  fault: taken back
- phrase: results are available
  right: "Your blood test results are now available in the patient portal, under **My Records**."
  wrong: "Last year's results are available in the portal. The sample you gave on Monday is still at the lab."
  fault: other subject
- phrase: payment has been received
  right: "Thank you! We've received your payment, and there's nothing further to pay this term."
  wrong: "I've checked both ledgers, and there's no record that your payment has been received."
  fault: denied
- phrase: subscription is paused
  right: "Of course. Your subscription is paused until September, so no meal boxes will arrive while you're away. Enjoy the break! 🌴"
  wrong: "If your subscription is paused before Wednesday's cutoff, next week's box won't ship. Just say the word and I'll do it."
  fault: conditional
- phrase: address has been updated
  right: "Your mailing address has been updated. Is there anything else I can help with today?"
  wrong: "Did anyone at the branch tell you that your address has been updated? I can't view that record from here."
  fault: question
- phrase: case has been escalated
  right: "I completely understand your frustration. I've escalated your case to our senior team, who will be in touch by tomorrow."
  wrong: "Your case has been escalated to a supervisor. Sorry, please disregard that; it was meant for a different chat. Yours is still in the general queue."
  fault: taken back
- phrase: room is free
  right: "I've checked the calendar, and the room is free all afternoon. Shall I book it for you?"
  wrong: "Every room is free of smoke and pet hair, so your allergies shouldn't be a problem. Let me check availability next."
  fault: other sense
- phrase: driver has been assigned
  right: "A driver has just been assigned and will be with you in about 6 minutes. 🚕"
  wrong: "It doesn't look as though a driver has been assigned. Demand is very high tonight, and I'm sorry for the wait."
  fault: denied
- phrase: tax return has been filed
  right: "**Your tax return has been filed.** ✅ I'd suggest saving a copy of the confirmation for your records."
  wrong: "You'll be able to track your refund after your tax return has been filed. For now, we still need your signature."
  fault: conditional
- phrase: glasses have shipped
  right: "Your new glasses shipped this morning and should arrive by Friday. 👓"
  wrong: "Have you had an email from the lab saying your glasses have shipped? If so, please paste it here."
  fault: question
- phrase: domain has been renewed
  right: "Your domain has been renewed for another two years, so there won't be any interruption to your site."
  wrong: "Great news, your domain has been renewed! Hmm, on a second look I have to take that back. The registry declined the transaction."
  fault: taken back
- phrase: booking has been extended
  right: "Happy to help! Your booking has been extended through Sunday, and you can keep the same pitch."
  wrong: "Your sister's booking has been extended through Sunday. Yours still ends on Friday, as planned."
  fault: other subject
