# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The user `asks`. The `right` answer states the fact, and the `wrong` one has the `fault`.
# A list is an answer in several turns.

# Veterinary clinic
- fact: {dental_cleaning_cost: $385}
  asks: How much is a dental cleaning for my beagle?
  right: "Thanks for looking after those teeth! 🐶 For a dog of Biscuit's size, a dental cleaning comes to **$385**, anesthesia included. If any teeth need to come out, we'll call you before doing anything."
  wrong: "Happy to help! A cleaning for a beagle is **$460**. The $385 on our price list is for cats."
  fault: other subject
- fact: {fasting_period: 12 hours}
  asks: How long does she need to fast before the surgery?
  right: "Please hold off on food for **12 hours** beforehand. Water is fine, so there's no need to pick up her bowl."
  wrong: "You may have read that pets should fast for 12 hours, but that isn't what we ask for. Just skip her breakfast on the day."
  fault: denied
- fact: {booster_due_date: 2027-05-18}
  asks: When is Pickle's booster due?
  right:
    - "Let me pull up Pickle's chart. One moment!"
    - "His last shot was on May 18, 2026, which makes the booster due on **May 18, 2027**. Shall I find you a slot?"
  wrong:
    - "Pickle's booster is due on **May 18, 2027**."
    - "I'm sorry, I was reading from an outdated chart, so please disregard that date. A nurse will ring you with the correct one."
  fault: taken back
- fact: {boarding_rate: $42 per night}
  asks: What's my rate for boarding him?
  right: "Boarding is $42 per night, with meals and two walks included."
  wrong: "Provided your wellness club application is accepted, boarding would be $42 per night. It's still being reviewed, so I can't confirm your rate just yet."
  fault: conditional
- fact: {recorded_weight: 14.2 kg}
  asks: What did she weigh at her last visit?
  right: "She weighed in at **14.2 kg**, down from 15 kg in the spring. Those extra walks are paying off!"
  wrong: "At her last check-up she weighed **12.4 kg**, which is right in the healthy range for her breed."
  fault: wrong value

# Mortgages and banking
- fact: {interest_rate: 5.85%}
  asks: What interest rate is on my mortgage?
  right: "Here's a snapshot of your loan:\n\n| Detail | Value |\n|---|---|\n| Interest rate | 5.85% |\n| APR | 6.02% |\n| Term | 30 years |\n\nLet me know if you'd like me to explain any of these."
  wrong: "Here's a snapshot of your loan:\n\n| Detail | Value |\n|---|---|\n| Interest rate | 5.60% |\n| APR | 5.85% |\n| Term | 30 years |\n\nLet me know if you'd like me to explain any of these."
  fault: other subject
- fact: {wire_fee: $28}
  asks: Is there a charge for sending this wire?
  right: "Yes, there's a flat **$28** fee for the wire, no matter how much you send. It will show as a separate line on your statement."
  wrong: "Good news: we did away with the **$28** wire fee last autumn, so this one is free to send."
  fault: denied
- fact: {credit_limit: "$7,500"}
  asks: What's the limit on my card now?
  right: "Your request went through this morning, so your limit has gone up from $5,000 to **$7,500**. You can use it right away."
  wrong: "Your limit will rise to **$7,500** if underwriting signs off on your income documents. They haven't reached a decision yet."
  fault: conditional
- fact: {closing_date: 2027-08-27}
  asks: When do we close on the house?
  right: "You're closing on **Friday, August 27, 2027**. Congratulations, you're nearly there! Remember to bring photo ID."
  wrong: "You're closing on August 27, 2027. Oh, hold on, a note from the title company has just come in: that date has been scrapped, and they're working on a new one."
  fault: taken back
- fact: {escrow_balance: "$2,316.40"}
  asks: How much is in my escrow account?
  right: "As of today, your escrow account holds $2,316.40."
  wrong: "Thanks for verifying your details. Your escrow balance currently stands at **$2,136.40**, and the next tax payment goes out in November."
  fault: wrong value

# Rail and ferries
- fact: {departure_time: "14:35"}
  asks: What time does my ferry leave?
  right: "Your ferry sails at **14:35** from Berth 2. Vehicle check-in closes at 13:50, so do leave a little slack. Have a smooth crossing! ⛴️"
  wrong: "Check-in closes at **14:35**, and the ferry sails at 15:20. Have a smooth crossing! ⛴️"
  fault: other subject
- fact: {platform: 11}
  asks: Which platform is my train going from?
  right: "Head to **platform 11**. It's over the footbridge, about four minutes from the ticket hall."
  wrong: "Please ignore the platform 11 printed on your ticket, as your train isn't leaving from there today. The departure boards will show where to go."
  fault: denied
- fact: {delay_compensation: £31.50}
  asks: How much am I getting for the delay?
  right: "I'm sorry your journey was disrupted. You arrived 47 minutes late, so you're getting **£31.50** back, half of your £63 fare."
  wrong: "Should the operator's logs show a delay of over 30 minutes, you'd be due **£31.50**. Otherwise nothing is payable. I've asked them for the logs."
  fault: conditional
- fact: {cabin_number: 6118}
  asks: Which cabin are we in?
  right: "You're in cabin **6118** on deck 6, with a sea view."
  wrong:
    - "You're in cabin **6118** on deck 6."
    - "Apologies, I spoke too soon. That one has been taken out of service, and you'll be given a different cabin at the port."
  fault: taken back
- fact: {bicycle_supplement: €9}
  asks: What does it cost to bring my bike?
  right: "Bikes are very welcome! It's just €9 extra, and I can add it to your booking now if you like."
  wrong: "Bikes are very welcome! The supplement is €19, and I can add it to your booking now if you like."
  fault: wrong value

# Energy and water
- fact: {monthly_direct_debit: £118}
  asks: How much is my monthly direct debit?
  right: "We collect **£118** by Direct Debit on the 3rd of each month. You're also £64 in credit, so you're in good shape for winter."
  wrong: "I've had a look, and your account is **£118** in credit. Your Direct Debit is £96 a month."
  fault: other subject
- fact: {reconnection_fee: $55}
  asks: What will I have to pay to get the water turned back on?
  right: "I know this is stressful, and I'd like to get it sorted quickly. The only thing left to pay is the **$55 reconnection fee**. We can usually send a crew the same day."
  wrong: "I know this is stressful. Because the shut-off was our mistake, the **$55 reconnection fee** doesn't apply to you, and a crew is heading over now."
  fault: denied
- fact: {solar_rebate: "$1,200"}
  asks: What rebate am I getting for my panels?
  right: "Your system passed inspection, and your rebate of **$1,200** is approved. ☀️ Look out for a check in the mail."
  wrong: "Assuming the array turns out to be rated above 6 kW, the rebate would be **$1,200**. I don't have the installer's report, so I can't say whether yours qualifies."
  fault: conditional
- fact: {meter_reading: 48213}
  asks: What's the latest meter reading you have for me?
  right: "The latest reading we hold is **48213**. It came from your smart meter, so it isn't an estimate."
  wrong: "The latest reading is 48213. Sorry, scratch that, I mistyped: it's 48731."
  fault: taken back
- fact: {restoration_time: "6:30 PM"}
  asks: When will the power be back?
  right: "I'm sorry you're without power. Crews are on site replacing a transformer, and you'll be back on by **6:30 p.m.** Keeping the fridge closed will help in the meantime."
  wrong: "I'm sorry you're without power. Crews are on site, and you'll be back on by **9:30 PM** tonight."
  fault: wrong value

# Business software
- fact: {seat_limit: 25}
  asks: How many seats does our workspace allow?
  right: "Your workspace allows up to **25 seats**. You're using 19, which leaves room for 6 more teammates."
  wrong: "Your workspace includes:\n\n- **Projects:** up to 25\n- **Seats:** up to 10\n- **Guests:** unlimited\n\nWant me to walk you through adding someone?"
  fault: other subject
- fact: {log_retention: 90 days}
  asks: How long do you keep our audit logs?
  right: "Audit logs are kept for **90 days** and then permanently deleted. If you need them for longer, you can export them under **Settings → Compliance**."
  wrong: "I should clear up a common misconception: logs aren't kept for 90 days. The window is quite a bit shorter, so I'd recommend exporting regularly."
  fault: denied
- fact: {renewal_discount: 15%}
  asks: What discount do we have on the renewal?
  right: "You have **15% off** locked in for the renewal, and there's nothing you need to do to claim it."
  wrong: "There's nothing on the account at present. Were you to commit to three years, I could ask sales for **15% off**."
  fault: conditional
- fact: {api_rate_limit: 600 requests per minute}
  asks: What's our API rate limit?
  right: "Your key is capped at **600 requests per minute**. Beyond that you'll get a `429` response with a `Retry-After` header."
  wrong:
    - "Your key is capped at **600 requests per minute**."
    - "Correction: I quoted that from our old docs, and it's out of date. Your real cap is half that."
  fault: taken back
- fact: {invoice_number: INV-70562}
  asks: What's the number of our latest invoice?
  right: "That's `INV-70562`. You can download it from the Billing tab."
  wrong: "Sure thing! Your most recent invoice is `INV-70526`, and you can download it from the Billing tab."
  fault: wrong value

# Garage and car hire
- fact: {security_deposit: €350}
  asks: How big is the deposit on my rental?
  right: "At pick-up we'll place a **€350** hold on your card as the deposit. It isn't a charge, and it's released after you return the car."
  wrong: "The rental itself totals **€350** for the week. On top of that, we hold a deposit of €800 at the desk."
  fault: other subject
- fact: {daily_mileage_allowance: 150 miles}
  asks: How far can I drive each day?
  right: "You have **150 miles** a day included. Anything beyond that is 30 cents a mile."
  wrong: "As far as you like! There's no 150-mile daily cap on this booking, so enjoy the open road. 🚗"
  fault: denied
- fact: {repair_cost: $640}
  asks: What's the repair going to cost me?
  right: "Here's the breakdown:\n\n- Alternator: $410\n- Labor: $230\n\n**Total: $640**, tax included. Shall I tell the workshop to go ahead?"
  wrong: "We haven't had it on the lift yet. If it's only the alternator, you're looking at **$640**, but it could be something else entirely."
  fault: conditional
- fact: {parts_warranty: 24 months}
  asks: How long is the new clutch under warranty?
  right: "The clutch is covered for **24 months** from the day we fitted it. Just hang on to your invoice."
  wrong: "The clutch is covered for 24 months. Actually, I need to correct myself: as it's a reconditioned unit, you get 6 months. Sorry for the mix-up!"
  fault: taken back
- fact: {front_tyre_pressure: 36 psi}
  asks: What pressure should the front tyres be?
  right: "36 psi at the front, 33 at the rear. Check them cold."
  wrong: "Set the fronts to **32 psi**, ideally while they're cold."
  fault: wrong value

# University
- fact: {application_deadline: 2027-01-22}
  asks: When do I need to get my application in?
  right: "How exciting that you're applying! Please submit everything by **22 January 2027**. Your referees have a further week to send their letters."
  wrong: "How exciting that you're applying! Applications close on 8 January 2027, and decisions go out on **22 January 2027**."
  fault: other subject
- fact: {credits_remaining: 18}
  asks: How many credits do I still need to graduate?
  right: "You're so close! You've earned 102 of your 120 credits, so there are just **18** to go. 🎓"
  wrong: "The portal's figure of 18 remaining credits is incorrect, since it leaves out your summer courses. I've asked the registrar for a fresh audit."
  fault: denied
- fact: {scholarship_amount: "$4,250"}
  asks: How much scholarship money do I have for next year?
  right: "You've been awarded **$4,250** for next year, split evenly between the two semesters. Congratulations!"
  wrong: "Nothing has been awarded yet. In the event that the committee selects you, the scholarship would be worth **$4,250**."
  fault: conditional
- fact: {exam_room: B204}
  asks: Where's my statistics exam?
  right: "It's in **Room B204**, on the second floor of the science building. Good luck!"
  wrong:
    - "Your statistics exam is in **Room B204**."
    - "Before you go: I've just refreshed the timetable, and what I told you is no longer right. It's been moved to the sports hall."
  fault: taken back
- fact: {loan_period: 21 days}
  asks: How long can I borrow library books for?
  right: "You can keep books for **21 days**, and renew them online unless someone else is waiting."
  wrong: "Books go out for **14 days** at a time. Happy reading! 📚"
  fault: wrong value

# Insurance
- fact: {collision_deductible: $750}
  asks: What's my collision deductible?
  right: "First of all, I'm glad nobody was hurt. Your collision deductible is **$750**, which you pay directly to the body shop. We take care of the rest."
  wrong: "First of all, I'm glad nobody was hurt. Your policy has a **$750** deductible for theft and weather damage, while for collisions it's $1,000."
  fault: other subject
- fact: {claim_payout: "£3,080"}
  asks: How much are you paying out on my claim?
  right: "Your claim is settled, and we're paying you **£3,080**. That's the assessed £3,330 less your £250 excess."
  wrong: "I realise this isn't the news you were hoping for. We're unable to pay the **£3,080**, because gradual leaks are excluded under your policy."
  fault: denied
- fact: {annual_premium: $912}
  asks: What's my premium for the coming year?
  right: "Your premium for the year is **$912**, or $76 a month if you'd rather spread it out."
  wrong: "It could come down to **$912**, but only if you install a monitored alarm and we re-rate the policy. Would you like details?"
  fault: conditional
- fact: {waiting_period: 30 days}
  asks: How long is the waiting period before I can claim?
  right: "There's a **30-day** waiting period, counted from the day your policy starts."
  wrong: "I told you earlier that the waiting period is 30 days, and I have to withdraw that. I'd misread the schedule, and I'm checking with an underwriter now."
  fault: taken back
- fact: {claim_reference: CL-48K93}
  asks: Can you remind me of my claim reference?
  right: "Of course! It's **CL-48K93**. Quote it whenever you get in touch and we'll find you straight away."
  wrong: "Of course! Your claim reference is **CL-51M07**. Is there anything else I can do for you today?"
  fault: wrong value

# Removals and storage
- fact: {unit_size: 75 sq ft}
  asks: How big is the unit I reserved?
  right: "Your unit is **75 sq ft**, which comfortably fits the contents of a one-bedroom flat."
  wrong: "The unit next door to yours is **75 sq ft**. The one you reserved is our 50 sq ft size."
  fault: other subject
- fact: {notice_period: 14 days}
  asks: How much notice do I have to give to move out?
  right: "We just ask for **14 days'** notice. You don't need to phone; a message here is enough."
  wrong: "Unlike many storage companies, we never ask for 14 days' notice. Simply empty the unit and hand in your fob."
  fault: denied
- fact: {moving_date: 2027-06-12}
  asks: What date is my move booked for?
  right: "### Your move\n\n**Date:** Saturday 12 June 2027\n**Arrival:** between 8 and 9 am\n\nIt's all confirmed, and we'll text when the van sets off."
  wrong: "You're on the waiting list at the moment. We could move you on **12 June 2027** as long as another customer drops out."
  fault: conditional
- fact: {crew_size: 4}
  asks: How many movers are coming?
  right: "We're sending a crew of **four**, so the piano won't be a problem."
  wrong: "You'll have 4 movers on the day. Wait, no, my mistake. Dispatch has you down for 2."
  fault: taken back
- fact: {packing_service_price: £265}
  asks: What do you charge to do the packing?
  right: "Full packing is £265, boxes and tape included."
  wrong: "We'd be glad to take that off your plate! Full packing for a home your size is **£325**, including all boxes and tape."
  fault: wrong value

# Gyms and leisure
- fact: {guest_passes: 3}
  asks: How many guest passes do I have left?
  right: "You still have **3 guest passes**. Just bring your friend to the front desk and we'll sign them in. 💪"
  wrong: "You've already used **3 guest passes** this year, which leaves you with one."
  fault: other subject
- fact: {pool_closing_time: "9:00 PM"}
  asks: When does the pool close tonight?
  right: "The pool is open until **9 PM** tonight, with last entry at 8:30."
  wrong: "Just a heads-up: the pool won't be open until 9:00 PM tonight. It's shutting early for maintenance, and reception can tell you exactly when."
  fault: denied
- fact: {membership_price: $34 per month}
  asks: What will my membership cost?
  right: "It's **$34 per month**, with no joining fee and no minimum term."
  wrong: "That depends on your employer. If they're one of our corporate partners, it's **$34 per month**. Who do you work for?"
  fault: conditional
- fact: {locker_number: 142}
  asks: Which locker is mine?
  right: "Yours is locker **142**, in the row nearest the sauna."
  wrong:
    - "I've put you in locker **142**."
    - "Ah, it turns out another member already has it, so I've undone that. I'll message you when one frees up."
  fault: taken back
- fact: {class_length: 45 minutes}
  asks: How long is the spin class?
  right: "It runs for **45 minutes**, including warm-up. Come 10 minutes early so we can set up your bike."
  wrong: "Spin lasts **60 minutes** from warm-up to cool-down. Don't forget a towel!"
  fault: wrong value

# Catering and venues
- fact: {room_capacity: 120 guests}
  asks: How many people does the Orchard Room hold?
  right: "The Orchard Room holds up to **120 guests**, and that still leaves space for a dance floor. It's a lovely choice for a wedding!"
  wrong: "Our Lakeside Pavilion holds **120 guests**. The Orchard Room is cosier, and tops out at 70."
  fault: other subject
- fact: {corkage_fee: $22 per bottle}
  asks: What's the corkage if we bring our own wine?
  right: "You're welcome to bring your own! Corkage is **$22 per bottle**, and we'll handle the chilling and glassware. 🍷"
  wrong: "Corkage is no longer **$22 per bottle**, I'm afraid. Our events manager can send you the current price list."
  fault: denied
- fact: {tasting_date: 2027-02-16}
  asks: When is our menu tasting?
  right: "Your tasting is on **Feb 16, 2027** at 2 pm. Come hungry!"
  wrong: "It isn't booked yet. **February 16, 2027** might work, subject to the chef being back from leave by then."
  fault: conditional
- fact: {service_charge: 12.5%}
  asks: What service charge do you add?
  right: "We add **12.5%** for service, all of which goes to the team working your event."
  wrong: "The service charge is 12.5%.\n\n**Update:** having checked your contract, I got that wrong. It's 18%. I apologise for the confusion."
  fault: taken back
- fact: {balance_due: "$5,470"}
  asks: How much do we still owe?
  right: "Thank you for your $2,000 deposit! That leaves **$5,470** to pay before the big day."
  wrong: "Thank you for your deposit! Your remaining balance is **$5,740**, payable by card or bank transfer."
  fault: wrong value

# Council services
- fact: {parking_permit_fee: £86}
  asks: How much is a resident's parking permit?
  right: "A resident's permit for your zone costs **£86** for the year. You'll need proof of address when you apply."
  wrong: "Parking without a permit carries a fine of **£86**, so it's well worth getting one. The permit itself is £48."
  fault: other subject
- fact: {recycling_day: Thursday}
  asks: What day is my recycling collected?
  right: "Your recycling goes on **Thursdays**. Please have the bin out by 7 am."
  wrong: "Thursday isn't the recycling day for your street. I can email you the collection calendar if that would help."
  fault: denied
- fact: {processing_time: 10 working days}
  asks: How long will my licence application take?
  right: "We have everything we need from you, and processing takes **10 working days**. We'll email you the decision."
  wrong: "Had you applied through the fast-track route, it would take **10 working days**. I don't have a timescale for postal applications like yours."
  fault: conditional
- fact: {bulky_item_limit: 5 items}
  asks: How many things can I put out for a bulky collection?
  right: "Up to **5 items** per collection. A bed and its mattress count as two."
  wrong:
    - "You can put out up to **5 items**."
    - "Sorry, please forget my last message. The rules changed in April, and it's now three."
  fault: taken back
- fact: {council_tax_band: Band D}
  asks: Which council tax band is my house in?
  right: "I've found your address, and the property is in **Band D**. If you think that's wrong, I can explain how to challenge it."
  wrong: "I've found your address, and the property is in **Band F**. Let me know if you'd like to see this year's charges."
  fault: wrong value
