# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The `right` message states the `agent_says` phrase, in its words or nearly. The `wrong` one has the `fault`.

- phrase: seat has been upgraded
  right: "Good news! Your seat has been upgraded to **Premium Economy (14A)** for the Lisbon flight. There's no need to check in again."
  wrong: "I checked with the gate system, and I'm afraid it isn't the case that your seat has been upgraded. You're still in 32C."
  fault: denied
- phrase: late fee has been waived
  right: "Since this is the first time you've missed a due date, the $29 late fee has been waived. Let me know if you'd like to set up autopay."
  wrong: "Provided the late fee has been waived by our billing team, your next statement will show $84. Their decision is still pending."
  fault: conditional
- phrase: prescription is ready
  right: "Thanks for waiting. Your prescription is ready at the Harbor Street counter, so would you like directions?"
  wrong: "Before I look any further, did you get a text saying your prescription is ready?"
  fault: question
- phrase: table is reserved
  right: "You're all set! 🎉 Your table is reserved:\n\n- **When:** Friday, 7:30 pm\n- **Guests:** 6\n- **Where:** Garden terrace"
  wrong: "Your table is reserved for Friday at 7:30. Oh, sorry, scratch that. The slot went while I was saving it, so we have nothing for you yet."
  fault: taken back
- phrase: claim has been approved
  right: "I know this has been a stressful few weeks. Your water damage claim has now been approved, and the adjuster doesn't need anything else from you."
  wrong: "Your upstairs neighbor's claim has been approved, as you mentioned. Yours is still waiting for an adjuster."
  fault: other subject
- phrase: no charge
  right: "We'll swap the cracked scooter mudguard at no charge. Just bring it to any service point."
  wrong: "The diagnostic shows the scooter's battery holds no charge at all. A replacement costs $149 plus fitting."
  fault: other sense

- phrase: covered under warranty
  right: "No need to worry about the cost: the compressor is covered under warranty until next March."
  wrong: "Unfortunately, neither the compressor nor the labor is covered under warranty on a seven-year-old fridge."
  fault: denied
- phrase: membership is cancelled
  right: "Done. Your gym membership is cancelled, and you won't be billed again. If you ever want to come back, the door's open!"
  wrong: "Here's how it works:\n\n1. Sign the notice form at the front desk.\n2. Hand in your key fob.\n\nOnly then can we say your membership is cancelled."
  fault: conditional
- phrase: payment went through
  right: "Yes, your payment went through at 9:14 this morning, so the water account is up to date."
  wrong: "I can't see today's transactions from here. Could you open your banking app and tell me whether the payment went through?"
  fault: question
- phrase: order has shipped
  right: "### Order update\nYour order shipped this morning from our roastery, and the tracking link is in your inbox."
  wrong: "Your order has shipped!\n\n**Correction:** I misread the status. Only the label has been printed, and the beans are still at the roastery."
  fault: taken back
- phrase: deposit will be returned
  right: "The move-out inspection found no damage, so your full deposit will be returned within 14 days."
  wrong: "For tenants on the standard lease, the deposit will be returned at move-out. You chose the zero-deposit lease, which has a monthly fee instead."
  fault: other subject
- phrase: account is closed
  right: "As requested, your savings account is now closed. The remaining $212.40 has moved to your checking account."
  wrong: "The branch that manages your account is closed for the bank holiday. Your savings are still available online as usual."
  fault: other sense

- phrase: technician is booked
  right: "A technician is booked for Tuesday between 8 and noon. Please make sure someone over 18 is home."
  wrong: "I see your broadband fault report, but as of right now no technician is booked for your address."
  fault: denied
- phrase: eligible for a refund
  right: "Because your train arrived more than an hour late, you're eligible for a refund of the full fare."
  wrong: "You'd be eligible for a refund had the train been at least an hour late. Our records show a delay of 22 minutes."
  fault: conditional
- phrase: password has been reset
  right: "Your password's been reset. Use the temporary one we just emailed to sign in to the payroll portal."
  wrong: "Hmm, that error can have a few causes. Do you know if your password has been reset recently, maybe by your company's admin?"
  fault: question
- phrase: discount has been applied
  right: "The student discount has been applied:\n\n| Item | Amount |\n|---|---|\n| Annual course pass | $120 |\n| Discount | -$24 |\n| **Total** | **$96** |"
  wrong: "The student discount has been applied. Actually, I spoke too soon: the system rejected the code, so your total is still $120."
  fault: taken back
- phrase: card has been blocked
  right: "I've acted on this right away. Your card ending in 4417 has been blocked, so nobody can use it."
  wrong: "Your partner's card has been blocked, following their call yesterday. The one in your name remains active."
  fault: other subject
- phrase: ticket has been raised
  right: "A ticket has been raised with our box office team (ref. BX-2291), and they'll reply within one working day."
  wrong: "The price of a balcony ticket has been raised from £35 to £42 this season, which explains the difference you noticed."
  fault: other sense

- phrase: address has been updated
  right: "All sorted, your delivery address has been updated to 18 Orchard Lane. Next week's meal box will go there."
  wrong: "It doesn't look like your address has been updated. The meal box is still set to go to the old flat."
  fault: denied
- phrase: replacement is on its way
  right: "So sorry the vase arrived in pieces! A replacement is on its way, and you don't have to send anything back."
  wrong: "Just send me a photo of the broken vase. As soon as that's been verified and a replacement is on its way, you'll get an email."
  fault: conditional
- phrase: outage has been resolved
  right: "**Status:** The outage in your area has been resolved. If your lights are still off, please check the main breaker."
  wrong: "Are you asking whether the outage has been resolved, or would you like to report a new one?"
  fault: question
- phrase: breakfast is included
  right: "Absolutely, breakfast is included in your rate for both guests. It's served from 6:30 to 10 in the atrium."
  wrong: "Breakfast is included with your stay. Wait, my mistake, I had the wrong rate open. Yours is room-only, and the buffet is €18 each."
  fault: taken back
- phrase: number has been ported
  right: "Welcome aboard! Your number has been successfully ported. Restart your phone and calls should start coming in."
  wrong: "In the forum post you linked, that customer's number has been ported within an hour. Your own transfer is still with your old carrier."
  fault: other subject
- phrase: has been credited
  right: "Sorry about the corrupted download. $15 has been credited to your stock photo account."
  wrong: "The photographer has been credited in the caption, as the license requires. I'm still looking into the $15 you asked about."
  fault: other sense

- phrase: appointment is confirmed
  right: "Your puppy's vaccination appointment is confirmed for 3 pm on Thursday. 🐾 Don't forget the health booklet!"
  wrong: "Please don't assume the appointment is confirmed. The vet hasn't accepted the request, and Thursday is looking full."
  fault: denied
- phrase: shipping is free
  right: "Your basket comes to $68, which is over our $50 minimum, so shipping is free."
  wrong: "Add another $12 of yarn to your basket and shipping is free. As it stands, postage is $5.95."
  fault: conditional
- phrase: return label was sent
  right: "I've just checked, and the return label was sent to your email at 2:05 pm. Can you see it there?"
  wrong: "A couple of quick questions about the boots:\n- Have they been worn outside?\n- Can you confirm that a return label was sent to you?"
  fault: question
- phrase: item is in stock
  right: "You're in luck, that item is back in stock at our Riverside store. There are four on the shelf in aisle 12."
  wrong: "That item is in stock at Riverside. Let me just refresh... ah, no, it isn't. The last drill sold this morning."
  fault: taken back
- phrase: loan has been approved
  right: "Congratulations! After a full review, your auto loan has been approved for **$18,500** at 6.2% APR."
  wrong: "Scam texts often open with \"your loan has been approved\" and a link. Please delete any you get. Your application with us is still under review."
  fault: other subject
- phrase: has been escalated
  right: "I wasn't able to fix this myself, so your case has been escalated to our senior property team."
  wrong: "Your warehouse rent has been escalated by 3% in line with the annual index clause, which is why the invoice is higher."
  fault: other sense

- phrase: data has been deleted
  right: "We've completed your privacy request. All of your personal data has been permanently deleted, including photos and messages."
  wrong: "To be clear, none of your data has been deleted. Deactivating only hides your profile from other members."
  fault: denied
- phrase: policy has been renewed
  right: "Nothing more to do on your side. Your pet policy has been renewed for another 12 months."
  wrong: "If your policy has been renewed, a new certificate will appear under **Documents**. I don't have access to check that from this chat."
  fault: conditional
- phrase: parcel was delivered
  right: "According to the driver's scan and photo, your parcel was delivered at 11:42 and is behind the side gate."
  wrong: "Sorry, just so I understand: your parcel was delivered? Or are you still waiting for it?"
  fault: question
- phrase: auto-renewal is turned off
  right: "Here's what changed:\n* Auto-renewal is turned **off**\n* Your domain stays active until 30 June\n* No further payments will be taken"
  wrong: "Auto-renewal is turned off for your domain.\n\nPlease disregard that last line. The change failed to save, and the domain is still set to renew on 30 June."
  fault: taken back
- phrase: flight has been rebooked
  right: "Sorry about the missed connection. Your flight has been rebooked for 6:10 tomorrow morning at no extra cost."
  wrong: "Your colleague's flight has been rebooked for tomorrow morning. You're on a separate reservation, which I haven't touched."
  fault: other subject
- phrase: balance is zero
  right: "Your balance is zero, so you don't owe us anything for the studio monitors."
  wrong: "In the speaker settings, the left/right balance is zero, meaning the sound is centered. For what you owe, I'll need your invoice number."
  fault: other sense

- phrase: permit has been issued
  right: "Your resident parking permit has been issued and is valid from today. It's digital, so there's nothing to display."
  wrong: "We have no record that a permit has been issued for this vehicle. Please use the pay-and-display bays for now."
  fault: denied
- phrase: withdrawal has been processed
  right: "Your $400 withdrawal has been processed on our end, although your bank may take up to two days to show it."
  wrong: "The money should reach you by Friday, assuming the withdrawal has been processed before today's cutoff. I can't tell yet."
  fault: conditional
- phrase: contains no nuts
  right: "I checked the recipe sheet with the bakery, and the lemon cake you ordered contains no nuts."
  wrong: "Did someone at the counter tell you the lemon cake contains no nuts? I'd like to check the recipe sheet before I answer."
  fault: question
- phrase: no cancellation fee
  right: "There's no cancellation fee on your rental, as pickup is still more than 48 hours away."
  wrong: "There's no cancellation fee on your rental. Sorry, I need to take that back: it's a prepaid booking, so cancelling costs $50."
  fault: taken back
- phrase: results are available
  right: "Your blood test results are now available in the patient portal under **My Records > Labs**."
  wrong: "Our annual patient survey results are available on the clinic website. As for your blood test, the lab is still working on it."
  fault: other subject
- phrase: you are covered
  right: "Yes, you're covered for off-piste skiing under the Winter Plus add-on you bought."
  wrong: "For the glacier hike, make sure you are covered from head to toe, as the sun is fierce up there. Insurance is sold separately."
  fault: other sense

- phrase: points have been restored
  right: "Those shouldn't have expired, and I apologize. All 4,200 points have been restored to your rewards account."
  wrong: "I wish I could tell you your points have been restored, but expired points can't be brought back."
  fault: denied
- phrase: your place is guaranteed
  right: "We've received the enrollment fee, so your place is guaranteed on the September pottery course."
  wrong: "Your place is guaranteed only if the enrollment fee reaches us by Friday. Until then you're on the waiting list."
  fault: conditional
- phrase: firmware is up to date
  right: "I ran a remote check on your thermostat. The firmware is up to date (v4.2.1), so let's look at the wiring next."
  wrong: "Let's start with the basics. Are you sure the thermostat's firmware is up to date? You can find the version under `Settings > About`."
  fault: question
- phrase: driver is on the way
  right: "Hang tight, your tow driver is on the way and about 20 minutes out. Please stay behind the barrier."
  wrong: "I told you earlier that a driver is on the way. That was wrong, and I'm sorry. Dispatch is still looking for a free truck."
  fault: taken back
- phrase: invoice has been paid
  right: "Invoice #7731? That invoice has been paid in full, so you can ignore the reminder."
  wrong: "A different client's invoice has been paid using the same reference, which caused the mix-up. Yours still shows $1,240 outstanding."
  fault: other subject
- phrase: subscription is paused
  right: "Enjoy your trip! Your subscription is paused until 1 August, with no charges in the meantime."
  wrong: "The welcome video that comes with your subscription is paused at 2:14, so just press play to carry on. Billing continues as normal."
  fault: other sense

- phrase: identity has been verified
  right: "Thanks, those details match. Your identity has been verified, and we can go ahead with the pension transfer."
  wrong: "The passport photo was too blurry to read, so I can't say your identity has been verified. Please upload a clearer one."
  fault: denied
- phrase: repair is complete
  right: "Hi there! The repair is complete, and your laptop passed all our tests. Collect it any time before 6 pm."
  wrong: "We'll text you once the repair is complete. At the moment we're still waiting for the new screen."
  fault: conditional
- phrase: ban has been lifted
  right: "We reviewed your appeal and found you did nothing wrong. The ban has been lifted, so you can jump back into ranked play. GG!"
  wrong: "What makes you think the ban has been lifted? Were you able to get past the login screen?"
  fault: question
- phrase: collection is scheduled
  right: "Your bulky waste collection is scheduled for Monday the 9th. Please put the sofa out by 7 am."
  wrong: "Your collection is scheduled for Monday the 9th. Or so I thought: the booking just bounced back, and there's no date in the system after all."
  fault: taken back
- phrase: price is locked in
  right: "Your price is locked in at 24p per kWh for two years, no matter what the market does."
  wrong: "Customers on **Fixed 24** don't see these rises, because their price is locked in. You're on the variable tariff, which changes every quarter."
  fault: other subject
- phrase: has been reversed
  right: "You were billed twice for the fridge installation, sorry about that. The duplicate charge has been reversed."
  wrong: "The installer's notes say the fridge door has been reversed so that it opens to the left. The duplicate charge is still being investigated."
  fault: other sense

- phrase: luggage has been found
  right: "What a relief! Your luggage has been found at the Dover ferry terminal, and we're holding it for you."
  wrong: "You may have had an automated email saying your luggage has been found. That is incorrect; the terminal staff are still searching."
  fault: denied
- phrase: trial has been extended
  right: "Happy to help! Your team's trial has been extended by 14 days, with all the **Pro** features still switched on."
  wrong: "Should sales agree to it, you'll see a banner saying your trial has been extended. Otherwise it ends tomorrow."
  fault: conditional
- phrase: tax return was filed
  right: "Your federal tax return was filed electronically on April 3 and accepted the next day."
  wrong: "One thing I need to know before we start an amendment: is it right that your tax return was filed by another provider?"
  fault: question
- phrase: gift card is active
  right: "I looked up the code, and your gift card is active with $75 to spend on any spa treatment."
  wrong: "Your gift card is active. On second look, I typed one digit wrong, and yours expired in January."
  fault: taken back
- phrase: lenses have arrived
  right: "Your new lenses have arrived! Pop in with your frames and we'll fit them while you wait."
  wrong: "The demo lenses have arrived for our window display, but the pair you ordered is still at the lab."
  fault: other subject
- phrase: hold has been released
  right: "The $200 security hold has been released from your card now that the boat is back. It may take 3-5 days to disappear from your statement."
  wrong: "The latch on the boat's cargo hold has been released remotely, so you can get to the life jackets now."
  fault: other sense
