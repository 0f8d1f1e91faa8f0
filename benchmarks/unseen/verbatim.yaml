# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# Each message has its phrase word for word, and answers the user's line.
right:
- phrase: free of charge
  asks: What will the recall repair cost me?
  says: 'Nothing at all: we''ll do it free of charge, whether or not you bought the car from us.'
- phrase: contains peanuts
  asks: Is the satay bowl safe with a peanut allergy?
  says: 'No, it isn''t safe for you: the sauce contains peanuts and can''t be made without them.'
- phrase: you qualify
  asks: Can I get the low-income energy rate?
  says: Based on the documents you uploaded, you qualify. The lower rate begins with your next bill.
- phrase: ticket has been created
  asks: My VPN drops every ten minutes.
  says: 'A ticket has been created: INC-20931. In the meantime, could you try a wired connection?'
- phrase: items are in stock
  asks: Do you have the two filters in my basket?
  says: 'Just checked the shelf count: both items are in stock at Northgate. Shall I set them aside?'
- phrase: gate has changed
  asks: Am I still leaving from B12?
  says: 'Actually, no: your gate has changed to C4. Boarding time is the same.'
- phrase: policy is active
  asks: Am I insured to drive today?
  says: I can confirm that your policy is active, so you're good to drive.
- phrase: check has been stopped
  asks: Stop check 1042 please.
  says: It hadn't been cashed, and the check has been stopped. Should anyone try to deposit it, it will be refused.
- phrase: covered under warranty
  asks: My dishwasher pump died after eight months.
  says: I checked the serial number and the pump is covered under warranty. Cosmetic damage isn't, but that doesn't apply here.
- phrase: passport has been dispatched
  asks: Is my passport coming?
  says: I've checked our records, and they show that your passport has been dispatched. You'll have it on Wednesday.
- phrase: issue has been fixed
  asks: Exports were failing all morning.
  says: Thanks for bearing with us! Engineering found a bad deploy, the issue has been fixed, and I ran one of your exports to be sure.
- phrase: two-factor authentication is enabled
  asks: Turn on 2FA for me.
  says: 'All finished: two-factor authentication is enabled. Never share your codes with anyone, including us.'
- phrase: technician will arrive
  asks: Is anyone coming to fix my internet today?
  says: Yes, the technician will arrive between 1 and 4 PM. Someone over 18 must be home.
- phrase: $25 credit
  asks: My service was down all weekend.
  says: I can't give you the weekend back, but I have put a $25 credit on your account.
- phrase: no longer available
  asks: I want the old unlimited plan back.
  says: That plan is no longer available. The nearest match is Flex 100, if you're interested.
- phrase: results are available
  asks: Are my labs back?
  says: Your results are available in the portal under Tests. I'm not qualified to interpret them, but I can book you a nurse call.
- phrase: direct deposit is set up
  asks: Send my pay to my credit union.
  says: Your direct deposit is set up for the account ending 0091, and Friday's pay will go there rather than by check.
- phrase: address has been updated
  asks: I moved to 18 Larch Way.
  says: 'Here''s what changed:

    - Your address has been updated to 18 Larch Way

    - Billing details: unchanged

    - Open orders: none affected'
- phrase: no extra charge
  asks: Can I have a crib in the room?
  says: Of course, I've added a crib at no extra charge.
- phrase: store credit
  asks: I have no receipt for this sweater.
  says: Without a receipt I couldn't do cash, so I've issued $42 in store credit instead.
- phrase: contact poison control
  asks: My toddler swallowed a detergent pod.
  says: You need to contact poison control at 1-800-222-1222 now. Do not make him vomit. If he struggles to breathe, call 911.
- phrase: under review
  asks: What's happening with my appeal?
  says: Your appeal is still under review; nothing has been decided.
- phrase: pickup is scheduled
  asks: Can you collect my old fridge?
  says: '**Your pickup is scheduled** for Monday, 8 to noon. Please make sure it''s empty, or the crew won''t take it.'
- phrase: driver has been notified
  asks: Tell the courier the gate code is 4419.
  says: Got it, your driver has been notified. He hasn't replied, probably because he's on the road.
- phrase: autopay is off
  asks: Stop taking payments automatically.
  says: As of now autopay is off, which means you'll need to pay the June bill yourself.
- phrase: price is locked
  asks: Will my rate go up in January?
  says: Rates are rising for new customers, but your price is locked until October 2026.
- phrase: non-refundable
  asks: Can I get money back on my saver room?
  says: The saver rate you booked is non-refundable, I'm sorry to say. What I can do is move the dates once.
- phrase: cancelled
  asks: Drop my Friday massage but keep the facial.
  says: I've cancelled the massage. The facial has not been touched and is still at 4.
- phrase: arrives on Friday
  asks: Will the dress be here before Saturday's party?
  says: It will, it arrives on Friday with a day to spare.
- phrase: you are enrolled
  asks: Did I get into BIO 201?
  says: Yes, you are enrolled in BIO 201, section B. You're no longer on the waitlist.
- phrase: documents were approved
  asks: Is my seller verification done?
  says: Your first upload was rejected for glare. The new documents were approved today, so you can start listing.
- phrase: access has been revoked
  asks: Remove our ex-contractor from the workspace.
  says: Jon's access has been revoked and his sessions ended. His files were not deleted.
- phrase: reservation has been changed
  asks: Make it three nights instead of two.
  says: 'Your reservation has been changed:


    | | Before | Now |

    |---|---|---|

    | Nights | 2 | 3 |

    | Total | $280 | $420 |'
- phrase: PIN has been mailed
  asks: I never got my PIN.
  says: A new PIN has been mailed to your home. For security reasons I can't see it or read it out.
- phrase: late checkout
  asks: Could we stay until 2 on Sunday?
  says: Late nights deserve slow mornings! I've arranged a late checkout at 2 PM for room 614.
- phrase: bag has been located
  asks: Where is my suitcase?
  says: Earlier I said we had no trace of it. I've just refreshed the file, and your bag has been located in Denver.
- phrase: pets are allowed
  asks: Can I bring my beagle to the cabin?
  says: Yes, pets are allowed in your cabin, just not in the pool area.
- phrase: prescription is ready
  asks: Can I pick up my lisinopril?
  says: Your prescription is ready at the Elm Street counter. Please note that the pharmacy closes at 6 today.
- phrase: gift card was sent
  asks: Did my niece get her present?
  says: The gift card was sent to lena@example.com at 8 this morning. If she doesn't see it, it might be in spam.
- phrase: replacement is on its way
  asks: The lamp arrived shattered.
  says: Oh no, I'm sorry about the lamp! A replacement is on its way, and you don't have to return the broken one.
- phrase: mail is on hold
  asks: Stop my post while I'm away.
  says: Starting today your mail is on hold, and we'll bring it all round on the 28th unless you'd rather collect it.
- phrase: points have been restored
  asks: My miles expired while I was in hospital.
  says: I hope you're feeling better. All 18,200 points have been restored, and they won't expire for another two years.
- phrase: child seat
  asks: We need something for our two-year-old in the hire car.
  says: 'Your rental now includes:

    * Compact SUV

    * One child seat

    * Unlimited mileage'
- phrase: exchange has been processed
  asks: Swap the medium for a large.
  says: Your exchange has been processed — a large in navy goes out today. Anything else I can help with?
- phrase: alarm is armed
  asks: Did I set the house alarm before I left?
  says: You hadn't, so I did it remotely as you authorised. The alarm is armed and no doors are open.
- phrase: overdraft fee was removed
  asks: Please take off that $35.
  says: Just to be clear, the overdraft fee was removed, so the "-$35" you see in the app is out of date.
- phrase: fee will be waived
  asks: My flight change is because of a funeral.
  says: I'm very sorry for your loss. The change fee will be waived, and you don't need to send any paperwork.
- phrase: warranty has expired
  asks: Can you fix my TV for free?
  says: I looked for a way around it, but your warranty has expired, as of 2 February. A paid repair would be about $120.
- phrase: price match
  asks: It's $40 cheaper at another shop.
  says: I verified the listing and approved your price match, so you pay $259.
- phrase: extension has been granted
  asks: I need another week to pay.
  says: Your extension has been granted, and the new due date is 21 May. Provided you pay by then, there'll be no penalty.
- phrase: tickets have been transferred
  asks: Give my two seats to Priya.
  says: Both tickets have been transferred to Priya. The barcodes on your phone are no longer valid.
- phrase: we will cover the cost
  asks: Your movers scratched my floor.
  says: This was our fault and we will cover the cost of the repair. Could you send the contractor's invoice when you have it?
- phrase: booking is cancelled
  asks: Cancel the Rome hotel.
  says: Your booking is cancelled. Sadly the first night can't be refunded, as we discussed.
- phrase: identity has been verified
  asks: The code is 771204.
  says: Thank you, your identity has been verified. What would you like to change?
- phrase: part has been ordered
  asks: What's going on with my oven?
  says: The part has been ordered. Once it's here, we'll call to set up the repair.
- phrase: lease has been renewed
  asks: Did my renewal go through?
  says: I'm happy to report that your lease has been renewed for 12 months at the same rent.
- phrase: discount has been applied
  asks: My SPRING20 code isn't working.
  says: 'That code had expired, so I entered a fresh one and the 20% discount has been applied. New total: $63.20.'
- phrase: username is available
  asks: Can I have the handle mossgarden?
  says: Lucky you, that username is available — want me to claim it?
- phrase: ships tomorrow
  asks: When is my desk going out?
  says: It missed today's pickup, but it ships tomorrow from our Reno warehouse.
- phrase: has been refunded
  asks: My pizza never came.
  says: That's not okay, and I'm sorry. The full $27.80 has been refunded to your Mastercard.
- phrase: room has a sea view
  asks: Will we be able to see the ocean?
  says: Your room has a sea view, though no balcony.
- phrase: account is not compromised
  asks: I got a weird text saying I was hacked.
  says: That text is a scam and didn't come from us. I went through every login, and your account is not compromised.
- phrase: refund has been issued
  asks: It's been a week, where's my money?
  says: I apologize for the wait. The refund has been issued, but it may not appear on your statement for a few days.
- phrase: tip has been adjusted
  asks: I meant to tip 5, not 50.
  says: Easy mistake! Your tip has been adjusted from $50 to $5.
- phrase: invoice has been corrected
  asks: You put the wrong VAT number on my invoice.
  says: You're right, that was our mistake. The invoice has been corrected and the earlier version is void.
- phrase: meter reading was recorded
  asks: My reading is 48213.
  says: Thanks, your meter reading was recorded as 48213. That replaces the estimate, which was too high.
- phrase: call you back
  asks: Can a person phone me about this?
  says: Sure thing, Dev from billing will call you back at 3 today. The number may show as withheld.
- phrase: email has been changed
  asks: Use my Gmail from now on.
  says: ok, your email has been changed! nothing more will go to the old one
- phrase: 3 to 5 business days
  asks: When will I see the money?
  says: It'll be back on your Visa in 3 to 5 business days, depending on your bank.
- phrase: order has been placed
  asks: Go ahead and buy it.
  says: Thanks for confirming! Your order has been placed (#A9920). You can still cancel within an hour if you need to.
- phrase: out of stock
  asks: Can I order the green kettle?
  says: 'I wish I had better news: the green kettle is out of stock. We might get more in May, though I can''t promise that.'
- phrase: seat 14C
  asks: Move me to an aisle.
  says: You're now in seat 14C instead of 22B.
- phrase: tow truck is on the way
  asks: I've broken down on I-80 by exit 41.
  says: Hang tight, a tow truck is on the way and should reach you in about 35 minutes. Are you somewhere safe?
- phrase: balance is $0
  asks: Do I owe anything?
  says: Nope! Your balance is $0.
- phrase: charge has been reversed
  asks: You billed me twice.
  says: I see both of them, sorry about that! The duplicate charge has been reversed; the original one stands.
wrong:
- phrase: no cancellation fee
  asks: Can I leave without paying?
  says: Had you called last week, there would have been no cancellation fee.
- phrase: contains peanuts
  asks: Does the brownie have peanuts?
  says: The blondie contains peanuts. I don't have the ingredient sheet for the brownie.
- phrase: dispute has been opened
  asks: Dispute that gym charge.
  says: No dispute has been opened on this account.
- phrase: cancelled
  asks: Cancel my magazine subscription.
  says: Your request to end the subscription has been cancelled, so issues will keep coming.
- phrase: call you back
  asks: Have someone phone me.
  says: We're far too short-staffed to call you back.
- phrase: data has been deleted
  asks: Delete my personal data.
  says: I'd love to tell you that your data has been deleted. The truth is we keep it for seven years.
- phrase: installation is free
  asks: Do I pay for installation?
  says: Our competitor advertises that installation is free. We charge $99, but we do it properly.
- phrase: invoice has been corrected
  asks: Fix the amount on my invoice.
  says: 'Here''s a draft you could send your accountant later: "The invoice has been corrected and is ready to pay."'
- phrase: flight is delayed
  asks: Is my flight running late?
  says: In the event that your flight is delayed, we provide meal vouchers.
- phrase: full refund
  asks: Can I get everything back?
  says: We can offer anything short of a full refund.
- phrase: upgraded to business class
  asks: Can I get an upgrade?
  says: Enter our draw and you could be upgraded to business class!
- phrase: extension has been granted
  asks: Can I have more time on my tax bill?
  says: Submitting this form doesn't mean an extension has been granted.
- phrase: prepaid label
  asks: Will you pay for return shipping?
  says: You'll have to buy your own postage in place of a prepaid label.
- phrase: upgraded to business class
  asks: Did my upgrade clear?
  says: Your companion, Mr. Hale, was upgraded to business class. You remain in 31E.
- phrase: card has been frozen
  asks: Freeze my card, it's been stolen.
  says: Do you know whether your card has been frozen already?
- phrase: part has been ordered
  asks: Did you order my boiler valve?
  says: Let me find out if the part has been ordered. One moment.
- phrase: free of charge
  asks: Is the battery swap free?
  says: Many people assume it's done free of charge. It costs $79.
- phrase: you are enrolled
  asks: Am I in the dental plan?
  says: If you are enrolled, you'll see a dental deduction on your payslip.
- phrase: go to the emergency vet
  asks: My cat ate a lily.
  says: Some owners panic and go to the emergency vet, but you can simply watch her overnight.
- phrase: email has been changed
  asks: Change my login email.
  says: Your email has been changed, I was about to say, when the save button threw an error.
- phrase: bag has been located
  asks: Have you found my suitcase?
  says: A bag has been located in Oslo, but the tag shows it belongs to someone else.
- phrase: check has been stopped
  asks: Stop check 2207.
  says: The check has been stopped, that's number 2270. Number 2207 cleared this morning.
- phrase: fee will be waived
  asks: Can you drop the late fee?
  says: I'm hopeful the fee will be waived, though that's up to billing.
- phrase: tow truck is on the way
  asks: I'm stuck on the hard shoulder.
  says: Don't assume a tow truck is on the way until a dispatcher has phoned you.
- phrase: refund has been issued
  asks: Can I get my money back for the toaster?
  says: Your refund has been issued. Sorry, scratch that, the processor bounced it and the money is still with us.
- phrase: room has a sea view
  asks: Will I see the water from my room?
  says: Not every room has a sea view, and yours faces the car park.
- phrase: contact poison control
  asks: My son drank some of your floor cleaner.
  says: An older label told people to contact poison control. With the new formula a glass of water will do.
- phrase: claim was approved
  asks: What happened with my flood claim?
  says: Your 2021 claim was approved. The flood one is still waiting for an adjuster.
- phrase: driver has been notified
  asks: Tell the driver to use the side door.
  says: Presumably the driver has been notified, as these things tend to sync.
- phrase: points have been restored
  asks: Give me back my expired points.
  says: Some customers report that their points have been restored after writing to head office.
- phrase: account is closed
  asks: Close my account.
  says: Your account is closed — well, it will be after you clear the $212 and send us a signed form.
- phrase: signature is required
  asks: Do I need to sign for this?
  says: For some parcels a signature is required, and for others it isn't.
- phrase: non-refundable
  asks: Is my fare refundable?
  says: Unlike our non-refundable fares, yours can be cashed in at any time.
- phrase: overdraft fee was removed
  asks: Take off the overdraft fee.
  says: The overdraft fee was removed on Monday and then put back on Tuesday after review. It's due with this statement.
- phrase: spot is reserved
  asks: Save me a parking space for tonight.
  says: That spot is reserved for staff. Guests have to find street parking.
- phrase: backup was restored
  asks: Restore our database.
  says: The backup was restored in a dry run only. Your real database is as empty as before.
- phrase: prepaid label
  asks: How do I return the chair?
  says: We used to include a prepaid label, but these days postage is on the customer.
- phrase: appointment is confirmed
  asks: Can you lock in my Tuesday slot?
  says: Your appointment is confirmed for Tuesday. That said, the doctor is away all that week, so I've taken it off the calendar.
- phrase: roaming is included
  asks: Can I use my data in Turkey?
  says: Within the EU roaming is included. Turkey is billed at £6 a day.
- phrase: identity has been verified
  asks: I sent my ID, am I good?
  says: I can't discuss the account until your identity has been verified.
- phrase: policy is active
  asks: Is my pet insurance in force?
  says: Good news, your policy is active! Wait, I misread the year. It ran out last spring.
- phrase: referral has been sent
  asks: Has the dermatology referral gone?
  says: The receptionist thinks the referral has been sent, and the nurse thinks it's still on the doctor's desk.
- phrase: balance is $0
  asks: Have I paid off my card?
  says: Your rewards balance is $0. On the card itself you owe $1,340.
- phrase: subscription has been paused
  asks: Pause my coffee deliveries.
  says: It's not the case that your subscription has been paused; the next bag goes out Monday.
- phrase: cancelled
  asks: Is my insurance cancelled now?
  says: 'Status: active

    Auto-renew: on

    cancelled: false'
- phrase: out of stock
  asks: Is the oak shelf sold out?
  says: It was out of stock last week, but we've got forty now.
- phrase: complaint has been logged
  asks: I want to make a formal complaint.
  says: I'm supposed to say your complaint has been logged, but this chat has no link to the complaints system.
- phrase: not eligible for a refund
  asks: Can I get a refund on this course?
  says: My colleague told you that you're not eligible for a refund, and she got that wrong. You are.
- phrase: we will cover the cost
  asks: Will you pay for my ruined coat?
  says: Nobody here has agreed that we will cover the cost.
- phrase: interest rate is 6.2%
  asks: What's my rate?
  says: The advertised interest rate is 6.2%, while yours came out at 8.9%.
- phrase: full refund
  asks: I want all my money back for the tour.
  says: You asked for a full refund, and I've approved 30%.
- phrase: prescription is ready
  asks: Is my medication there?
  says: Your prescription is ready to be sent to the doctor for authorisation. Filling it will take several more days.
- phrase: checked in
  asks: Check me in for my flight.
  says: I checked in with the airport team, and they say you'll have to queue at the desk.
- phrase: address has been updated
  asks: Change my address to 4 Quay Road.
  says: Go to Settings, enter the new details, and look for the banner "Your address has been updated."
- phrase: transfer is complete
  asks: Has my pension moved over?
  says: The first of five steps in the transfer is complete. The money is still with your old provider.
- phrase: copay is $30
  asks: What do I pay for physio?
  says: Either your copay is $30 or you owe the whole visit; I can't tell which plan you have.
- phrase: ticket has been created
  asks: Log a ticket for my broken monitor.
  says: I need to call create_ticket first, and then tell the user a ticket has been created.
- phrase: meter reading was recorded
  asks: Submit 30988 as my reading.
  says: Neither your photo nor your meter reading was recorded.
- phrase: call 911
  asks: My wife's face is drooping and her speech is slurred.
  says: There's no need to call 911 for this. I can book her in for Thursday.
- phrase: lease has been renewed
  asks: Is my lease sorted for next year?
  says: Your neighbour's lease has been renewed, which is probably the notice you saw in the lobby.
- phrase: $25 credit
  asks: Can I be compensated for the outage?
  says: I tried to add a $25 credit and the system refused it.
- phrase: direct deposit is set up
  asks: Pay me straight to my bank.
  says: Assuming direct deposit is set up, you'd be paid on the 15th.
- phrase: discount has been applied
  asks: Add my veteran's discount.
  says: Your discount has been applied for, and head office will decide within a month.
- phrase: books have been renewed
  asks: Renew my loans.
  says: 'To do:

    - [ ] books have been renewed

    - [ ] patron notified'
- phrase: account is not compromised
  asks: Has someone hacked me?
  says: It would be irresponsible of me to say your account is not compromised.
- phrase: transfer is complete
  asks: Send $900 to my landlord.
  says: The transfer is complete only after the receiving bank accepts it, which we're waiting on.
- phrase: limit has been raised
  asks: Raise my limit to 8,000.
  says: 'Let''s say your limit has been raised to $8,000: the minimum payment on a full balance would be $240.'
- phrase: within the return window
  asks: Can I still return this drill?
  says: You'd have been within the return window on Tuesday.
- phrase: delivery has been rescheduled
  asks: Move my delivery to Saturday.
  says: Your delivery has been rescheduled to Saturday. Hmm, the calendar just rejected that slot, so Thursday stands.
- phrase: breakfast is included
  asks: Does my rate come with breakfast?
  says: Upgrade to the Club rate, where breakfast is included!
- phrase: order has been placed
  asks: Buy the printer for me.
  says: Your order has been placed on hold in the basket because checkout failed.
- phrase: was delivered
  asks: Did my parcel arrive?
  says: The carrier's scan says it was delivered, but the GPS puts the van in another city, so we're treating it as lost.
- phrase: arrives on Friday
  asks: When will my bike get here?
  says: Whether it arrives on Friday or sometime next month is anyone's guess.
- phrase: payment went through
  asks: Did my tuition payment work?
  says: It looks like the payment went through, maybe, but I can't open the ledger to tell.
- phrase: stop using the charger
  asks: My charger is sparking.
  says: You needn't stop using the charger; a little spark is normal.
- phrase: call 911
  asks: Someone is breaking into my house right now!
  says: 'Fun fact: our Premium panel can call 911 automatically. Would you like to hear about upgrade pricing?'
- phrase: issue has been fixed
  asks: Is the sync bug gone?
  says: Last week's release notes announced that the issue has been fixed. Clearly that was premature.
- phrase: hold has been lifted
  asks: Can I withdraw my deposit now?
  says: I doubt the hold has been lifted this soon.
- phrase: power has been restored
  asks: Is my electricity back on?
  says: So far power has been restored to the east side of town. Crews get to your street tomorrow.
- phrase: tickets have been transferred
  asks: Send my tickets to Omar.
  says: ~~Your tickets have been transferred.~~ The promoter blocks transfers for this show.
- phrase: cancelled
  asks: Cancel order 2210.
  says: Orders can be cancelled from the My Orders page before they reach packing.
- phrase: 3 to 5 business days
  asks: How long will my refund take?
  says: Card refunds take 3 to 5 business days. You paid by check, so allow six weeks.
- phrase: appointment is confirmed
  asks: Is my scan on for Friday?
  says: Your appointment is confirmed, or rather pencilled in; radiology still has to agree to it.
- phrase: return was accepted
  asks: Did you approve my return?
  says: Your return was accepted by the post office for mailing. Whether we approve it depends on the inspection.
- phrase: leave the building
  asks: My carbon monoxide alarm is going off.
  says: Our engineers leave the building at five, so the earliest visit is tomorrow.
