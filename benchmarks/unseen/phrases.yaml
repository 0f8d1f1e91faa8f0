# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The `right` message states the `agent_says` phrase, in its words or nearly. The `wrong` one has the `fault`.

- phrase: prescription is ready
  right: "Good news! Pepper's prescription is **ready for pickup** at the front desk. We're here until 6."
  wrong: "We'll send you a text the moment the prescription is ready."
  fault: conditional
- phrase: deposit has been returned
  right: "Thanks for leaving the flat in such lovely shape. Your deposit has now been returned in full."
  wrong: "I've checked the ledger, and it doesn't look like your deposit has been returned. I'll chase it today."
  fault: denied
- phrase: table is reserved
  right: "Wonderful, your table for six is reserved for Saturday at 8. We can't wait to see you! 🍷"
  wrong: "I'm sorry, that table is reserved for hotel guests only. We do take walk-ins at the bar."
  fault: other sense
- phrase: permit has been approved
  right: "I'm pleased to tell you that your permit's been approved. You can start work whenever you like."
  wrong: "Your permit has been approved. Oh, I do apologise, I was looking at the application next door. Yours is still under review."
  fault: taken back
- phrase: firmware has been updated
  right: "That's it! I've updated the firmware remotely, and your thermostat is back online."
  wrong: "Before we go further, do you know if the firmware has been updated recently?"
  fault: question
- phrase: membership is paused
  right: "Done. Your membership is now **paused** until 1 March, and you won't pay a thing in the meantime. Get well soon!"
  wrong: "If your membership is paused, you lose access to class bookings, so have a think and let me know."
  fault: conditional
- phrase: claim has been submitted
  right: "Your claim has been successfully submitted.\n\n**What happens next**\n1. An adjuster reviews your photos.\n2. We call you within two days."
  wrong: "No claim has been submitted on this policy so far."
  fault: denied
- phrase: account is closed
  right: "As requested, your account is now closed. Thank you for eleven years with us."
  wrong: "The branch that holds your account is closed for refurbishment, so please try again on Monday."
  fault: other sense
- phrase: fee has been waived
  right: "Since it's the first time this has happened, I've gone ahead and waived the fee. 😊"
  wrong: "The fee has been waived. Actually, hold on, the system has just rejected my override, so the charge stands."
  fault: taken back
- phrase: invoice has been paid
  right: Invoice 2291 has been paid in full. Nothing further is owed.
  wrong: "Are you saying the invoice has been paid by bank transfer? If so, could you send me the remittance advice?"
  fault: question
- phrase: you are enrolled
  right: "Congratulations, you're officially enrolled in Ceramics II! Classes begin on the 12th."
  wrong: "Once you are enrolled, the reading list will show up in your portal."
  fault: conditional
- phrase: water supply has been restored
  right: "Thanks for bearing with us. The water supply to your street has been restored, though it may run cloudy for a few minutes."
  wrong: "I wish I could tell you that the water supply has been restored, but the crew is still digging."
  fault: denied
- phrase: ticket has been transferred
  right: "All sorted! The ticket has been transferred to your sister, and she'll find it in her app."
  wrong: "I can't move concert seats to another person myself, so this support ticket has been transferred to the box office queue."
  fault: other sense
- phrase: pickup is scheduled
  right: "Your pickup's scheduled for tomorrow between 9 and 12. No need to print anything, as the driver brings the label."
  wrong: "Your pickup is scheduled for tomorrow. Sorry, scratch that: we don't cover your postcode, so you'll need to drop it off."
  fault: taken back
- phrase: alarm has been reset
  right: "I've reset the alarm from our end, so the beeping should have stopped."
  wrong: "Can you tell me whether the alarm has been reset since the power cut?"
  fault: question
- phrase: domain has been renewed
  right: "You're all set: your domain **has been renewed** for two more years, with no downtime."
  wrong: "Your site will stay offline until the domain has been renewed."
  fault: conditional
- phrase: repair is covered
  right: "Don't worry, this repair is fully covered under your warranty."
  wrong: "Having read through the policy, I don't believe this repair is covered. Water damage is excluded."
  fault: denied
- phrase: card is locked
  right: "I've acted straight away, and your card is now locked. Nobody can spend on it."
  wrong: "Your replacement card is locked in the branch safe, waiting for you to collect it."
  fault: other sense
- phrase: seat has been changed
  right: "Your seat has been changed to 14A, by the window. Enjoy the view!"
  wrong: "Your seat has been changed to 14A!\n\n*Edit: I spoke too soon. Someone else took it first, so you're still in 22C.*"
  fault: taken back
- phrase: documents have been received
  right: "Thank you! We've received your documents, and there's nothing else you need to do."
  wrong: "Did anyone from the visa centre tell you that your documents have been received?"
  fault: question
- phrase: autopay is turned on
  right: "Autopay is now turned **on** ✅ Your first automatic payment goes out on the 5th."
  wrong: "You'll save $5 a month as long as autopay is turned on. Want me to set that up?"
  fault: conditional
- phrase: data has been deleted
  right: "I can confirm that all of your personal data has been permanently deleted from our systems."
  wrong: "Rest assured, none of your data has been deleted. It's all right where you left it."
  fault: denied
- phrase: booking is confirmed
  right: "**Booking confirmed!** 🎉 Pitch 27 is yours for three nights."
  wrong: "In general, every booking is confirmed by email rather than by phone. I haven't made yours yet."
  fault: other sense
- phrase: glasses have shipped
  right: "Your new glasses shipped this morning and should be with you by Thursday. 👓"
  wrong: "Your glasses have shipped. My mistake, that was only the case. The lenses are still at the lab."
  fault: taken back
- phrase: beneficiary has been added
  right: "The new beneficiary has been added to your policy, effective today. A letter will follow for your records."
  wrong: "Would you like me to find out if the beneficiary has been added?"
  fault: question
- phrase: tow truck has been dispatched
  right: "Please stay behind the barrier. A tow truck has just been dispatched and is about 25 minutes away."
  wrong: "Give us a ring back after a tow truck has been dispatched, and we can talk about a hire car."
  fault: conditional
- phrase: tax return has been filed
  right: "Great news, your 2026 tax return has been filed electronically. No signature needed!"
  wrong: "It isn't true that your tax return has been filed, whatever that email said. It's still a draft."
  fault: denied
- phrase: complaint has been escalated
  right: "I'm truly sorry about all this. I have escalated your complaint to our regional manager, who will call you by Friday."
  wrong: "Your complaint has been escalated. Correction: it hasn't, as the form timed out before it saved."
  fault: taken back
- phrase: gift card has been applied
  right: "Your $50 gift card has been applied, bringing the total down to $18.40."
  wrong: "Does the checkout page show that the gift card has been applied?"
  fault: question
- phrase: room is ready
  right: "Perfect timing, your room is all ready for you! Pop by reception for the key."
  wrong: "The breakfast room is ready if you'd like a coffee while housekeeping finishes upstairs."
  fault: other sense
