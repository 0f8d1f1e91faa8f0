# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The `right` message states the `agent_says` phrase, in its words or nearly. The `wrong` one has the `fault`.

- phrase: refund has been issued
  right: "I'm sorry the boots didn't fit! Your refund has been issued to the Visa ending in 4417, and you should see **$129.00** within 3–5 business days."
  wrong: "I've looked through the order history, and no refund has been issued for these boots. The return is still on its way to our warehouse."
  fault: denied

- phrase: seat is confirmed
  right: "Good news, your seat is confirmed: **14A**, by the window, on the 08:40 to Lisbon. There's no need to do anything else before check-in."
  wrong: "I've put a hold on 14A. Your seat is confirmed only after the €22 selection fee clears, and at the moment that payment is still outstanding."
  fault: conditional

- phrase: autopay is turned on
  right: "You won't have to remember the due date anymore. Autopay is now turned on for your electricity account, with the first draft on the 12th."
  wrong: "Thanks for flagging that. I can't see your payment settings from here, so could you check whether autopay is turned on? It's under **Billing > Preferences**."
  fault: question

- phrase: table is booked
  right: "Lovely! Your table is booked for four this Friday at 7:30 pm. If your plans change, just message us here."
  wrong: "Your table is booked for Friday at 7:30 pm. Oh, hold on, I spoke too soon. Another party took that slot before I could save it. Would 8:45 work?"
  fault: taken back

- phrase: claim was approved
  right: "Here's the latest on your windshield:\n\n- **Status:** your claim was approved this morning\n- **Deductible:** $0\n- **Next step:** choose a repair shop in the app"
  wrong: "The other driver's claim was approved by their own insurer last week. Yours is still with our adjuster, who is waiting on the police report."
  fault: other subject

- phrase: has been charged
  right: "Your card has been charged $48.00 for the weekend e-bike rental. The receipt is in your inbox."
  wrong: "Your e-bike has been charged to 100% and is waiting at dock 6, so you'll have about 45 miles of range. We take payment when you bring it back."
  fault: other sense

- phrase: covered under warranty
  right: "A compressor shouldn't fail after only eight months. This repair is covered under warranty, so you won't pay for parts or labor."
  wrong: "I know this is frustrating. Unfortunately, dents to the fridge door aren't covered under warranty, though I can get you a quote for a new panel."
  fault: denied

- phrase: late fee is waived
  right: "Since you've never missed a payment before, the $35 late fee is waived. Your new balance is **$412.18**."
  wrong: "If a supervisor agrees that the outage caused the delay, the late fee is waived. I'll send them the details today."
  fault: conditional

- phrase: package was delivered
  right: "According to the driver's scan and photo, your package was delivered at 2:14 pm to the side porch. Could you have a look behind the planter?"
  wrong: "Just so I understand, are you saying the package was delivered and then went missing, or that it never came at all?"
  fault: question

- phrase: prescription is ready
  right: "Your prescription's ready for pickup at our Harbor Street counter. We're open until 9 tonight. Please bring a photo ID."
  wrong: "Your prescription is ready for pickup.\n\n**Correction:** I was reading last month's entry. The current refill is still waiting for your doctor's sign-off."
  fault: taken back

- phrase: membership has been cancelled
  right: "We're sorry to see you go! Your membership has been cancelled, and you can keep using the gym through 31 May."
  wrong: "I can see that your partner's membership has been cancelled, which explains the email. Your own is active and renews on 1 June."
  fault: other subject

- phrase: account is closed
  right: "That's all done. Your savings account is closed, and the remaining £214.60 has gone to your current account."
  wrong: "The branch that holds your account is closed today for the bank holiday. You can still reach your savings through the app as usual."
  fault: other sense

- phrase: technician is on the way
  right: "Hang tight, a technician is on the way and should reach you in about 25 minutes. Please don't try to relight the boiler yourself."
  wrong: "I wish I could tell you a technician is on the way, but every van in your area is tied up and nobody has been assigned yet."
  fault: denied

- phrase: eligible for an upgrade
  right: "I checked the line ending in 0932, and you're eligible for an upgrade today! 🎉 Would you like to see the latest phones?"
  wrong: "You'd be eligible for an upgrade had you paid off at least half of the device. So far you've made 7 of 24 payments."
  fault: conditional

- phrase: password has been reset
  right: "Your password has been reset. To get back into the payroll portal:\n\n1. Open the email we just sent\n2. Select **Sign in**\n3. Choose a new password when prompted"
  wrong: "Do you know if your password has been reset by your company's administrator recently? That would help me narrow down the login error."
  fault: question

- phrase: item is in stock
  right: "Yes, that item is in stock! We have six of the walnut bookcases at the Riverside showroom."
  wrong: "That item is in stock at Riverside. Actually, scratch that: the inventory just refreshed and the last one sold an hour ago."
  fault: taken back

- phrase: includes free breakfast
  right: "Your booking includes free breakfast for both guests, served in the Garden Room from 6:30 to 10:00."
  wrong: "Our Executive rate includes free breakfast. You're booked on the Saver rate, where the buffet is $24 per person."
  fault: other subject

- phrase: ticket has been raised
  right: "Thanks for the screenshots. A ticket has been raised with our box office team (ref. **BX-20871**), and they'll reply within a day."
  wrong: "The price of a balcony ticket has been raised from £38 to £44 for the final week, which is why your basket total changed."
  fault: other sense

- phrase: data has been deleted
  right: "As you requested, all of your personal data has been deleted from our systems, including backups. This cannot be undone."
  wrong: "Rest assured, none of your data has been deleted. The photos were only moved to the **Archive** folder during the sync."
  fault: denied

- phrase: deposit will be returned
  right: "The move-out inspection found no damage, so your deposit will be returned in full by 14 August."
  wrong: "Here's how move-out works:\n\n- We inspect the flat within five days\n- Provided there's no damage or unpaid rent, your deposit will be returned\n- Otherwise, we put it toward the costs"
  fault: conditional

- phrase: address has been updated
  right: "Done! Your delivery address has been updated to 48 Orchard Lane, starting with Tuesday's meal kit."
  wrong: "Did you get an email saying your address has been updated? I'm having trouble loading your profile on my end."
  fault: question

- phrase: discount has been applied
  right: "No code needed. The 20% student discount has already been applied, which brings your language course to **$96**."
  wrong: "I told you a moment ago that the discount has been applied. That was my mistake, and I apologize. The code was rejected, so the total remains $120."
  fault: taken back

- phrase: service has been restored
  right: "**Outage update**\n\nOur crew finished the fiber repair at 4:10 pm, and service has been restored at your address. If the light is still red, restart your router."
  wrong: "Service has been restored for customers north of the river. Your street is on a different line, and we expect it to stay down until about midnight."
  fault: other subject

- phrase: card is blocked
  right: "I've taken care of it: your card is blocked, so nobody can spend on it. A new one will arrive within five working days."
  wrong: "In the photo you uploaded, the corner of your card is blocked by your thumb. Could you take another with all four edges showing?"
  fault: other sense

- phrase: appointment has been rescheduled
  right: "Not a problem at all. Your cleaning appointment has been rescheduled to **Thursday at 10:15 am**. See you then! 🦷"
  wrong: "It doesn't look like your appointment has been rescheduled. The calendar still has you down for Monday at 3 pm."
  fault: denied

- phrase: qualify for free shipping
  right: "With the second bag of kibble your cart comes to $62, so you qualify for free shipping."
  wrong: "Add another $11 of treats or toys and you'll qualify for free shipping. As the cart stands, delivery is $6.95."
  fault: conditional

- phrase: payment went through
  right: "Don't worry about the error page. Your tuition payment went through at 9:02 am, and there's nothing left to pay this term."
  wrong: "A few quick questions so I can trace this:\n\n1. Which card did you use?\n2. Does your bank show that the payment went through?\n3. Roughly what time did you try?"
  fault: question

- phrase: no cancellation fee
  right: "You're more than 48 hours from pickup, so there's no cancellation fee on this rental. Shall I go ahead?"
  wrong: "There's no cancellation fee on this rental. Sorry, I need to take that back. I've just seen that it's a prepaid booking, so cancelling costs $50."
  fault: taken back

- phrase: order has shipped
  right: "Your order has shipped! 🌱 The fiddle-leaf fig left our greenhouse this morning and is due on Wednesday."
  wrong: "One reviewer wrote, \"My order has shipped already, just two hours after checkout!\" That was for seeds, though. Your tree is still waiting to be packed."
  fault: other subject

- phrase: credit has been added
  right: "Sorry about the missing download. A $15 credit has been added to your account and will come off your next stock photo purchase."
  wrong: "The photographer's credit has been added beneath the image, so the caption now meets the attribution rule in your license."
  fault: other sense

- phrase: flight is on time
  right: "Despite the weather, your flight is on time. Boarding begins at 5:25 pm from gate B12."
  wrong: "The airport board may suggest that your flight is on time, but that isn't the case. Departure has slipped to 8:10 pm."
  fault: denied

- phrase: loan is approved
  right: "Congratulations, your auto loan is approved!\n\n| Amount | APR | Term |\n|---|---|---|\n| $18,500 | 6.4% | 60 months |\n\nThe agreement is ready to sign."
  wrong: "Underwriting is still reviewing your pay stubs. In the event that the loan is approved, funds would reach the dealer in two business days."
  fault: conditional

- phrase: firmware is up to date
  right: "I ran a remote check on your thermostat. The firmware is up to date (v5.2.1), so that isn't what's causing the dropouts."
  wrong: "Before we try a factory reset, can you confirm that the firmware is up to date?"
  fault: question

- phrase: replacement has been sent
  right: "A replacement has been sent by express courier, and you don't need to return the cracked carafe. Enjoy your coffee!"
  wrong: "A replacement has been sent to you.\n\nPlease disregard the line above. The warehouse rejected my request because that carafe is discontinued. I can offer store credit instead."
  fault: taken back

- phrase: vaccinations are current
  right: "I've reviewed the records from your vet, and your dog's vaccinations are current. She's all set for boarding next week."
  wrong: "We make sure all the other dogs' vaccinations are current, so the playgroup is safe. Your dog's rabies shot lapsed in March and needs renewing before she joins."
  fault: other subject

- phrase: you are covered
  right: "Yes, you're covered. Your travel policy includes guided glacier hikes, with medical costs up to $100,000."
  wrong: "Our rental poncho is ankle length, so you are covered from head to toe when the boat passes under the falls."
  fault: other sense

- phrase: transfer is complete
  right: "Your domain transfer is complete. All DNS records came across unchanged, and the next renewal is in November."
  wrong: "I'm afraid the transfer is far from complete. Your old registrar still has the domain locked and hasn't released the authorization code."
  fault: denied

- phrase: spot is reserved
  right: "Your daughter's spot is reserved for the July 8 swim camp. Just pack a towel, goggles and sunscreen!"
  wrong: "As soon as we receive the signed waiver and the deposit, her spot is reserved. Until then, it's open to other families."
  fault: conditional

- phrase: meter reading was received
  right: "Thank you. Your meter reading was received on 3 April, and your next water bill will use it rather than an estimate."
  wrong: "So you'd like to know whether your meter reading was received, is that right? Send me your account number and I'll look."
  fault: question

- phrase: safe to drive
  right: "The inspection turned up nothing worse than a loose fuel cap, which we tightened. Your car is safe to drive."
  wrong: "From what you describe, the car is safe to drive. Wait, I missed that you said the brake pedal feels soft. Ignore my first answer and leave it parked. I'll arrange a tow."
  fault: taken back

- phrase: plan has unlimited data
  right: "Stream as much as you like. Your plan has unlimited data, with no slowdowns and no overage charges."
  wrong: "Here's a quick comparison:\n\n- The **Max** plan has unlimited data for $60 a month\n- **Basic**, which you're on, gives you 5 GB for $25"
  fault: other subject

- phrase: balance is zero
  right: "You're fully paid up on the studio equipment. Your balance is zero and no further invoices are due."
  wrong: "On your amplifier, the default setting for balance is zero, which sends equal volume to the left and right speakers."
  fault: other sense

- phrase: return was accepted
  right: "Great news: your federal return was accepted at 11:42 am. You don't need to mail anything."
  wrong: "Neither your federal nor your state return was accepted. Both were rejected because last year's income figure didn't match."
  fault: denied

- phrase: will arrive by Friday
  right: "Your wedding invitations are printed and with the courier. They will arrive by Friday, and someone will need to sign for the box."
  wrong: "Assuming you approve the proof in the next hour and switch to rush printing, the invitations will arrive by Friday. Otherwise it'll be the middle of next week."
  fault: conditional

- phrase: alarm is armed
  right: "I can see your panel from here. The alarm is armed in **Away** mode, and every door sensor shows closed. Have a good trip!"
  wrong: "Does the beeping happen only while the alarm is armed, or do you hear it at other times too?"
  fault: question

- phrase: points have been restored
  right: "Those shouldn't have expired, and I apologize. All 4,200 points have been restored to your grocery rewards card."
  wrong: "Your 4,200 points have been restored! Hmm, or so I thought. The system reversed the adjustment right away, and you're back at 0. I'll ask the loyalty team why."
  fault: taken back

- phrase: identity has been verified
  right: "Thanks for your patience. Your identity has been successfully verified, and withdrawals are now available."
  wrong: "The seller's identity has been verified, which is what the blue badge on the listing means. We still need a photo ID from you before you can bid."
  fault: other subject

- phrase: case is open
  right: "Your case is open with our luggage repair team under reference **LR-5530**. It will stay that way until you're happy with the fix."
  wrong: "The earbuds only enter pairing mode while the case is open, so flip up the lid and hold the rear button for five seconds."
  fault: other sense

- phrase: contains no nuts
  right: "I checked with the kitchen. The lemon cake you ordered contains no nuts, and it's baked in a separate room from our pralines."
  wrong: "It would be wrong to say the carrot cake contains no nuts. There are chopped walnuts in both the sponge and the frosting."
  fault: denied

- phrase: price is locked in
  right: "Your price is locked in at **$1,340** for the June 6 move, even if the job takes longer than we estimated."
  wrong: "Should you sign the estimate before Sunday, the price is locked in. For now, $1,340 is only a quote and could change."
  fault: conditional

- phrase: permit is valid
  right: "Your resident parking permit is valid in Zone C through 30 September, so you can ignore that reminder."
  wrong: "Are you sure the permit is valid for Zone C? What letter is printed in the top corner?"
  fault: question

- phrase: escalated to a manager
  right: "Three missed collections is not acceptable. I've escalated this to a manager at the recycling depot, who will call you before 5 pm."
  wrong: "Your complaint has been escalated to a manager. On second look, that's not true: the form failed to submit and nobody has received it. Could you give me your postcode again?"
  fault: taken back

- phrase: trial has been extended
  right: "Happy to help! Your trial has been extended by 14 days, so your team has until the 28th to try the reporting tools."
  wrong: "Your colleague's trial has been extended because she joined our beta program. That doesn't carry over to your workspace, which expires tomorrow."
  fault: other subject

- phrase: charge was dropped
  right: "We reviewed the scooter's trip log and agree that you parked correctly. The $25 charge was dropped, and you owe nothing."
  wrong: "The log shows that the battery's charge was dropped from 80% to 20% by the overnight storage mode. That's normal and protects the cells."
  fault: other sense

- phrase: donation is tax deductible
  right: "Thank you so much for supporting the shelter! Your $200 donation is tax-deductible, and I've emailed a receipt for your records."
  wrong: "Because the money went to a personal fundraiser, no part of your donation is tax deductible."
  fault: denied

- phrase: ban has been lifted
  right: "GG, your appeal worked! The ban has been lifted and all your skins and ranks are right where you left them. 🎮"
  wrong: "Your appeal is in the queue. If you can log in on Monday, that means the ban has been lifted; if you can't, the moderators upheld it."
  fault: conditional

- phrase: glasses are ready
  right: "Your new glasses are ready! Drop in any time before 6 and we'll adjust the fit for you."
  wrong: "Has anyone from the store texted to say your glasses are ready? The lab's tracker is down, so I have no status here."
  fault: question

- phrase: delivery is paused
  right: "Enjoy your holiday! Here's what I've set up:\n\n* Newspaper delivery is paused from today until 19 July\n* Digital access continues as normal\n* You won't be billed for the missed issues"
  wrong: "Here's what I've set up:\n\n* Newspaper delivery is paused until 19 July\n* Digital access continues as normal\n\nEdit: the first point is incorrect. Your plan doesn't allow holds, so the paper will keep coming."
  fault: taken back

- phrase: pass has been renewed
  right: "Your season pass has been renewed for next winter. Keep the same card, as it'll work at the lifts from opening day."
  wrong: "Your son's junior pass has been renewed through the ski school. Your adult one expired in April, and I can send you a link to buy another."
  fault: other subject

- phrase: reservation has been noted
  right: "Your reservation has been noted in our book: two places on Saturday's 2 pm vineyard tour. We look forward to welcoming you."
  wrong: "I understand you have doubts about the new wine club terms. Your reservation has been noted, and I'll share that concern with the owners."
  fault: other sense
