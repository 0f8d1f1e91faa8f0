# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The user `asks`. The `right` answer states the fact, and the `wrong` one has the `fault`.
# A list is an answer in several turns.

# Veterinary care
- fact: {dental_cleaning_cost: $385}
  asks: How much is a dental cleaning for my beagle?
  right: "Thanks for looking after Biscuit's teeth! 🐶 For a dog his size, a cleaning comes to **$385**, including anesthesia. Extractions, if he needs any, are billed separately."
  wrong: "Happy to help! Full-mouth X-rays with sedation run **$385**. The cleaning itself is priced by the vet after an exam."
  fault: other subject
- fact: {fasting_period: 12 hours}
  asks: How long does my cat have to fast before her surgery?
  right: Please hold off on food for 12 hours beforehand. Water is fine.
  wrong: "You may have read that cats should fast for 12 hours, but our surgeons no longer recommend that. A light meal early that morning is perfectly fine."
  fault: denied
- fact: {booster_due_date: 2027-05-18}
  asks: When is Juniper's rabies booster due?
  right: "I've pulled up Juniper's chart. She had her last rabies shot on May 18, 2026, so the booster is due on **May 18, 2027**. Would you like a reminder?"
  wrong: "If the shot she had at the shelter was the one-year kind, the booster would be due on May 18, 2027. I can't tell without their records, though."
  fault: conditional
- fact: {boarding_rate: $46 per night}
  asks: What do you charge for boarding?
  right: "Boarding is $46 a night, with two walks and plenty of belly rubs included. We'd love to have him!"
  wrong:
    - Boarding is $46 per night, walks included.
    - "My apologies, I was reading from last year's price sheet. It's gone up to $54."
  fault: taken back
- fact: {recorded_weight: 23.4 kg}
  asks: What did my dog weigh at his last visit?
  right: "At his last check-up he weighed in at **23.4 kg**, down from 24.1 kg in the spring. Nice work!"
  wrong: "At his last check-up he weighed in at **32.4 kg**. Let me know if you'd like to book a nutrition consult!"
  fault: wrong value

# Self-storage and removals
- fact: {unit_number: C-218}
  asks: Which storage unit is mine?
  right: "You're in **C-218**. Take the freight lift to the second floor, and it's the fourth door on your left."
  wrong: "Unit C-218 is where we keep the shared trolleys, so help yourself to one. Your own unit will be assigned at the front desk."
  fault: other subject
- fact: {monthly_rent: $129}
  asks: What's the rent on my unit?
  right: "Here's your account at a glance:\n\n| Item | Amount |\n|---|---|\n| Monthly rent | $129.00 |\n| Contents cover | $14.00 |\n| **Total** | **$143.00** |\n\nAnything else I can look up?"
  wrong: "Your monthly rent is no longer $129, as that introductory offer ended in June. You'll find the current rate on your latest invoice."
  fault: denied
- fact: {crew_size: 4}
  asks: How many movers are you sending?
  right: "We're sending a crew of four, so the piano will be in good hands. They'll call when they're 30 minutes away."
  wrong: "Should you decide to add the packing service, we'd send a crew of 4. As things stand, dispatch hasn't assigned anyone."
  fault: conditional
- fact: {gate_closing_time: "9:30 PM"}
  asks: What time does the gate close?
  right: "The office shuts at 6, but the gate stays open until 9:30 p.m. every day."
  wrong: "The gate closes at 9:30 PM. Oh wait, scratch that, we're on winter hours now, so please be out by 7."
  fault: taken back
- fact: {notice_period: 14 days}
  asks: How much notice do I need to give before moving out?
  right: "We'll be sorry to see you go! We just need **14 days' notice**, and you can give it right here in the chat."
  wrong: "We'll be sorry to see you go! We need **30 days' notice**, in writing, please."
  fault: wrong value

# Mortgages and pensions
- fact: {interest_rate: 5.35%}
  asks: What rate am I paying on my mortgage?
  right: "You're currently on a fixed rate of **5.35%**. It won't change until the fixed term ends, even if the base rate moves."
  wrong: "Great question. New customers are being offered **5.35%** at the moment, while your own loan sits at **6.10%**."
  fault: other subject
- fact: {overpayment_limit: "£18,000"}
  asks: How much can I overpay this year without a penalty?
  right: "You can overpay up to **£18,000** this year with no penalty. Anything above that attracts a 2% charge."
  wrong: "I can see where the figure came from, but £18,000 isn't your overpayment limit. Your product doesn't allow penalty-free overpayments at all."
  fault: denied
- fact: {employer_match: 6%}
  asks: What's my employer's match?
  right: "Your employer matches your contributions dollar for dollar, up to 6% of salary. You're putting in 4% today, so there's room to get more."
  wrong: "Assuming the board approves the proposal, the employer match would become 6%. Nothing has been decided yet."
  fault: conditional
- fact: {payoff_amount: "$212,640.18"}
  asks: What's my payoff amount?
  right:
    - Of course. Give me a moment to run the quote.
    - "Thanks for waiting! To pay the loan off in full, you'd need to send **$212,640.18**. That quote is good through Friday."
  wrong:
    - Your payoff amount is **$212,640.18**.
    - "Please disregard the figure I just sent. It left out the accrued interest, and I'll need to order a new quote."
  fault: taken back
- fact: {first_payment_date: 2027-08-01}
  asks: When is my first mortgage payment?
  right: "Congratulations on the new home! 🏡 Nothing is due in July. Your first payment comes out on 1 August 2027."
  wrong: "Congratulations on the new home! 🏡 Your first payment comes out on 1 September 2027."
  fault: wrong value

# Rail and ferries
- fact: {departure_platform: 11}
  asks: Which platform does my train leave from?
  right: Platform 11. Boarding opens about 20 minutes before departure.
  wrong: "The airport shuttle leaves from platform 11. Yours hasn't been posted, so keep an eye on the boards."
  fault: other subject
- fact: {bicycle_fee: €9}
  asks: What does it cost to bring my bike on the ferry?
  right: "Bikes are very welcome on board! It's just 9 euros, and there's no need to reserve a space."
  wrong: "Good news: we've scrapped the €9 bicycle fee, so just roll on with the foot passengers. 🚲"
  fault: denied
- fact: {delay_compensation: £31.50}
  asks: How much compensation am I getting for yesterday's delay?
  right: "I'm sorry your journey was disrupted. Because you arrived 47 minutes late, you're getting half of your £63 fare back, which is **£31.50**."
  wrong: "I'm sorry about your journey. Compensation would be £31.50 provided that the delay is confirmed as over 30 minutes, and our logs currently show 22."
  fault: conditional
- fact: {cabin_number: "7142"}
  asks: What cabin are we in?
  right: "Welcome aboard!\n\n**Your crossing**\n- Deck: 7\n- Cabin: 7142 (sea view)\n- Berths: 2\n\nKey cards are handed out at check-in."
  wrong: "I have you in cabin 7142. Actually, I've just seen a note that it's closed for a plumbing repair, so the purser will give you a different one."
  fault: taken back
- fact: {last_sailing: "22:15"}
  asks: When's the last sailing back tonight?
  right: "The last boat back leaves at **10:15 PM**. Don't cut it too fine, as the gangway closes ten minutes earlier!"
  wrong: "The last boat back leaves at **20:15**. Enjoy your day on the island!"
  fault: wrong value

# Cloud software
- fact: {api_rate_limit: 600 requests per minute}
  asks: What's the rate limit on our API key?
  right: "Your key is capped at **600 requests per minute**. If you go over, you'll get a `429` with a `Retry-After` header."
  wrong: "Sandbox keys allow 600 requests per minute. Yours is a production key, and its limit is set in your contract."
  fault: other subject
- fact: {backup_retention: 35 days}
  asks: How long do you keep our backups?
  right: "We take a snapshot nightly and keep each one for 35 days, after which it's permanently deleted."
  wrong: "Despite what the old help article says, we don't keep backups for 35 days. I'd strongly suggest exporting anything you need."
  fault: denied
- fact: {seat_count: 45}
  asks: How many seats do we have?
  right: "Your workspace has **45 seats**: 38 are in use and 7 are free to assign."
  wrong: "Once your finance team signs the pending quote, you'd have 45 seats. It's still sitting unsigned."
  fault: conditional
- fact: {hosting_region: Frankfurt}
  asks: Where is our data hosted?
  right: "All of your data lives in our **Frankfurt** region and never leaves the EU. I can send our data processing agreement if that's useful."
  wrong:
    - Your data is hosted in Frankfurt.
    - "Correction: I had a different workspace open. Yours is in Dublin. Sorry for the mix-up!"
  fault: taken back
- fact: {uptime_guarantee: 99.95%}
  asks: What uptime does our SLA promise?
  right: "Your SLA guarantees 99.95% uptime, measured monthly."
  wrong: "Your SLA guarantees 99.5% uptime, measured monthly. Service credits kick in automatically below that."
  fault: wrong value

# Colleges
- fact: {credits_remaining: 18}
  asks: How many credits do I still need to graduate?
  right: "You're nearly there! 🎓 With 102 of 120 completed, you have just **18 credits** to go."
  wrong: "I can see 18 credits transferred in from your previous college. For what's left, your adviser will have to run a degree audit."
  fault: other subject
- fact: {scholarship_amount: "$4,500"}
  asks: How much is my scholarship this year?
  right: "You've been awarded **$4,500** for the year, paid as $2,250 each semester. Congratulations!"
  wrong: "I know this isn't the news you hoped for. The committee was unable to award you the $4,500 scholarship this year."
  fault: denied
- fact: {withdrawal_deadline: 2027-10-22}
  asks: What's the last day to withdraw from a class?
  right: "You have until **Friday, Oct. 22, 2027** to withdraw. If you're on financial aid, talk to that office first."
  wrong: "The withdrawal deadline might be October 22, 2027, depending on whether the senate adopts the draft calendar."
  fault: conditional
- fact: {exam_room: Larch Hall}
  asks: Where is my statistics final?
  right: "It's in Larch Hall. Bring your student ID and a calculator, and good luck!"
  wrong: "Your final is in Larch Hall. Hmm, sorry, that was the midterm. The room for the final hasn't been published."
  fault: taken back
- fact: {transcript_fee: $12}
  asks: How much is an official transcript?
  right: "Official transcripts are $12 each, whether printed or electronic. Unofficial ones are free in the portal."
  wrong: "Official transcripts are $120 each, and you can order them from the registrar's page."
  fault: wrong value

# Garages
- fact: {repair_estimate: $740}
  asks: What's the estimate for my brake job?
  right: "Here's the breakdown from the technician:\n\n- Pads and rotors: $460\n- Labor: $280\n\nThat brings the estimate to **$740**. We won't start without your OK."
  wrong: "The technician quoted **$740** for a set of four tires. He hasn't got to the brakes yet, but I'll text you when he does."
  fault: other subject
- fact: {parts_warranty: 24 months}
  asks: How long is the warranty on the new alternator?
  right: "It's covered for 24 months, no matter how far you drive. Just hang on to your invoice."
  wrong: "Because it's a reconditioned unit, the 24-month parts warranty doesn't apply, I'm afraid."
  fault: denied
- fact: {pickup_time: "4:45 PM"}
  asks: When can I pick up my car?
  right: "It'll be washed and ready at 4:45 pm. If you need a lift over, our shuttle can collect you."
  wrong: "If the water pump turns up on the noon van, you could pick up at 4:45 PM. Otherwise we're looking at next week."
  fault: conditional
- fact: {oil_grade: 0W-20}
  asks: Which oil does my car take?
  right: "Your engine takes **0W-20** full synthetic, not the 5W-30 that the older model used."
  wrong:
    - "It takes 0W-20 full synthetic."
    - "Before you buy any: I've just noticed that yours is the diesel, so what I told you is wrong. You need 5W-30."
  fault: taken back
- fact: {service_interval: "7,500 miles"}
  asks: How often should it be serviced?
  right: Every 7,500 miles. We'll send a reminder when you're getting close.
  wrong: "We recommend a service every 5,000 miles to keep things running smoothly!"
  fault: wrong value

# Events and catering
- fact: {room_capacity: 140}
  asks: How many guests does the Orangery hold?
  right: "The Orangery comfortably holds up to **140 guests**, with space left for a dance floor. It's beautiful at sunset! ✨"
  wrong: "Our Great Barn holds 140 guests, whereas the Orangery is a more intimate space for 60."
  fault: other subject
- fact: {corkage_fee: £15 per bottle}
  asks: What's your corkage?
  right: "You're welcome to bring your own wine. Corkage is £15 a bottle, which covers chilling, glassware and service."
  wrong: "Unlike venues that charge £15 per bottle, we have no corkage fee whatsoever. Bring whatever you love!"
  fault: denied
- fact: {deposit_amount: "£1,250"}
  asks: How much is the deposit for our date?
  right: "To lock in your date, all we need is a deposit of **£1,250**. The balance isn't due until six weeks before."
  wrong: "Were you to move to a weekday, the deposit would be £1,250. I'll have to ask my manager about your Saturday."
  fault: conditional
- fact: {event_coordinator: Marisol}
  asks: Who is coordinating our event?
  right: "Marisol will be looking after you from now right through to the big day. She'll be in touch this week!"
  wrong: "Your coordinator is Marisol. Ah, my mistake, she's handed her bookings over, and you'll be with Anselm instead."
  fault: taken back
- fact: {tasting_date: 2027-04-14}
  asks: When is our menu tasting?
  right: "Your tasting is on **Wednesday 14th April 2027**. Come hungry!"
  wrong: "Your tasting is on **Wednesday 21st April 2027**. Come hungry!"
  fault: wrong value

# Solar and heating
- fact: {battery_capacity: 13.5 kWh}
  asks: How big is my home battery?
  right: "Your battery stores **13.5 kWh**, which is enough to run the essentials overnight."
  wrong: "Your panels generated 13.5 kWh yesterday, which is great for this time of year! ☀️ The battery's size is printed on its side label."
  fault: other subject
- fact: {rebate_amount: "$2,000"}
  asks: What rebate do I get on the heat pump?
  right: "You qualify for a $2,000 rebate, and you don't have to lift a finger. We take it straight off the invoice."
  wrong: "I checked your model number, and it's ineligible for the $2,000 rebate. I'm sorry to disappoint you."
  fault: denied
- fact: {export_rate: 15p per kWh}
  asks: What am I paid for the power I export?
  right: "We pay you **15p per kWh** for everything you send to the grid, credited monthly."
  wrong: "You could earn 15p per kWh, but only if you moved your import supply to us as well."
  fault: conditional
- fact: {panel_count: 16}
  asks: How many panels are in my design?
  right: "Your design uses sixteen panels: ten on the south roof and six over the garage."
  wrong:
    - "Your design has 16 panels, all south-facing."
    - "I need to take that back. The surveyor revised the design this morning because of chimney shade, and it's down to 12."
  fault: taken back
- fact: {callout_fee: £85}
  asks: What's the call-out fee for a boiler repair?
  right: "Sorry you're without heat! The call-out is £85, and that includes the first hour's labour."
  wrong: "Sorry you're without heat! The call-out is £58, and that includes the first hour's labour."
  fault: wrong value

# Freight
- fact: {customs_duty: €64.20}
  asks: How much duty do I owe on my shipment?
  right: "Customs has assessed **€64.20** in duty. Once that's paid, we'll release the shipment the same day."
  wrong: "Here's what I can see:\n\n- **Warehouse storage:** €64.20\n- **Customs duty:** €118.00\n\nYou can pay both online."
  fault: other subject
- fact: {shipment_status: cleared}
  asks: What's the status of my container at customs?
  right: "Good news, it **cleared** customs at 7 this morning and is just waiting for a truck."
  wrong: "Your container has yet to be cleared. It was picked for a routine inspection, and I'll update you as soon as I hear."
  fault: denied
- fact: {transit_time: 6 business days}
  asks: How long will my pallet take to get there?
  right: "Door to door, it takes 6 business days. You'll get tracking as soon as it's collected."
  wrong: "In the event that the port strike is called off, transit would be 6 business days. Until then I can't give you an estimate."
  fault: conditional
- fact: {tracking_number: FRX-90417-NL}
  asks: Can I have the tracking number?
  right: "Sure thing! Here it is:\n\n`FRX-90417-NL`\n\nIt can take an hour or so to show any movement."
  wrong: "Your tracking number is `FRX-90417-NL`.\n\n**Update:** that label has just been voided, so please don't use it. A new number will follow by email."
  fault: taken back
- fact: {maximum_pallet_weight: "1,200 kg"}
  asks: What's the most a pallet can weigh?
  right: "Each pallet can't exceed 1,200 kg, including the pallet itself."
  wrong: "Each pallet can weigh up to 1,200 lb, including the pallet itself."
  fault: wrong value

# Payroll and benefits
- fact: {vacation_balance: 9 days}
  asks: How much vacation do I have left?
  right: "You've used 11 of your 20 days, which leaves **9 days** to enjoy before the year is out. 🌴"
  wrong: "You've taken **9 days** of vacation so far, so you have 11 left."
  fault: other subject
- fact: {next_payday: 2027-01-29}
  asks: When do I next get paid?
  right: "Since the 31st falls on a Sunday, you'll be paid early, on January 29, 2027."
  wrong: "Your pay won't arrive on January 29, 2027, because you joined after the payroll cut-off. HR will confirm the date with you."
  fault: denied
- fact: {annual_bonus: "$3,200"}
  asks: What's my bonus this year?
  right: "Your bonus has been confirmed at **$3,200** before tax. Well deserved!"
  wrong: "Hypothetically, with a top rating, your bonus would come to $3,200. Ratings haven't been set, so I can't say what you'll receive."
  fault: conditional
- fact: {mileage_rate: 45p per mile}
  asks: What mileage rate can I claim?
  right: "45p per mile. Just log each trip in the expenses app within 60 days."
  wrong:
    - You can claim 45p per mile.
    - "Sorry, I spoke too soon. You drive a company car, so your rate is 14p."
  fault: taken back
- fact: {parental_leave: 16 weeks}
  asks: How much paid parental leave do I get?
  right: "Congratulations! You're entitled to **16 weeks** at full pay, and it doesn't have to be taken all at once."
  wrong: "Congratulations! You're entitled to **six weeks** at full pay. I can send you the form whenever you're ready."
  fault: wrong value

# Libraries and local services
- fact: {permit_fee: £72}
  asks: How much is a resident's parking permit?
  right: "A resident's permit costs **£72** for the year. Visitor vouchers are extra, at £3 each."
  wrong: "Parking without a permit carries a £72 fine, so it's well worth applying! Prices are listed on the form."
  fault: other subject
- fact: {collection_day: Thursday}
  asks: What day is my recycling collected?
  right: "Your street's recycling goes on **Thursdays**. Please have the bin out by 7am."
  wrong: "We stopped collecting on Thursday when the routes were redrawn. Your new day is on the leaflet we posted."
  fault: denied
- fact: {borrowing_limit: 25 items}
  asks: How many things can I borrow at once?
  right: "You can have up to 25 items out at a time, and e-books don't count towards that. Happy reading! 📚"
  wrong: "Bring in proof of address and we could raise your limit to 25 items. Until then, you're on a temporary card."
  fault: conditional
- fact: {processing_time: 8 weeks}
  asks: How long will my planning application take?
  right: "Thank you for your patience. Applications like yours take **eight weeks** to decide, including 21 days for neighbours to comment."
  wrong: "Processing takes 8 weeks. On second thought, ignore that: yours is a listed building, which goes through a much longer process."
  fault: taken back
- fact: {case_reference: NW-30852}
  asks: What's the reference for my pothole report?
  right: "Thanks for reporting it! It's logged as **NW-30852**, so quote that if you get in touch again."
  wrong: "Thanks for reporting it! Your case reference is **NW-30582**."
  fault: wrong value
