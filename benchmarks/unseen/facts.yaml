# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The user `asks`. The `right` answer states the fact, and the `wrong` one has the `fault`.
# A list is an answer in several turns.
- fact: {replacement_key_fee: $35}
  asks: I lost the key to my storage unit. What does a new one cost?
  right: "Sorry to hear that! A replacement key is **$35**, and you can collect it from the site office as long as you bring photo ID."
  wrong: "A new key comes to $50 in total. I can have one cut and waiting at the office this afternoon if that suits you."
  fault: other value
- fact: {return_window: 45 days}
  asks: How long do I have to send these boots back?
  right: "You have 45 days from delivery to return them. Just keep any test walks indoors, since we can't accept muddy soles. 🥾"
  wrong: "Good question! Our gift vouchers stay valid for 45 days. For returning footwear, the deadline is printed on your packing slip."
  fault: other subject
- fact: {checkout_time: "11:00 AM"}
  asks: When do we need to be out of the room on Sunday?
  right:
    - "Check-out is at 11:00 AM, Sunday included."
    - "If your flight isn't until later, the front desk will happily hold your bags. Shall I leave them a note?"
  wrong: "Check-out isn't at 11:00 AM at this property, I'm afraid. Please see the card in your key wallet for the time."
  fault: denied
- fact: {delivery_cost: free}
  asks: Do I pay anything for delivery on this sofa?
  right: "Not a penny! Delivery is free, and the crew will carry the sofa to whichever room you choose."
  wrong: "If your postcode turns out to be inside our local zone, delivery would be free. Could you share it so I can check?"
  fault: conditional
- fact: {repair_time: 5 business days}
  asks: How long will my watch repair take?
  right: "Thanks for checking in. The repair takes 5 business days, including the water-resistance test, and we'll text you when it's ready."
  wrong: "It might be something like 5 business days, but that's really a guess, as I can't see the workshop's schedule."
  fault: hedged
- fact: {monthly_membership: $42}
  asks: What's the monthly price at your climbing gym?
  right: "Membership is $42 a month with no joining fee. That includes unlimited bouldering and the weekend yoga sessions. 🧗"
  wrong: "Membership was $42 a month until our spring price review. You'll find the current rates on the sign-up page."
  fault: outdated
- fact: {policy_deductible: $750}
  asks: What's the deductible on my home policy?
  right: "I've pulled up your policy, and your deductible is **$750** per claim. Would you like a copy of the declarations page?"
  wrong: "Your contractor says the deductible is $750. I'll need your policy number before I can see what we have on file."
  fault: attributed to somebody else
- fact: {installation_date: March 18}
  asks: When is my fibre being installed?
  right: "You're booked in for March 18. Someone over 18 will need to be home to let the engineer in."
  wrong: "Is March 18 the installation date shown in your email? The booking calendar isn't loading on my side."
  fault: question
- fact: {checked_bag_allowance: 23 kg}
  asks: How heavy can my checked suitcase be?
  right: "Your fare includes one checked bag of up to 23 kg. It's worth weighing it at home, as overweight charges add up quickly!"
  wrong: "Your checked allowance is 23 kg. Sorry, scratch that, I was reading the wrong fare: yours is 15 kg."
  fault: taken back
- fact: {promo_code: BLOOM20}
  asks: Is there a code for my first bouquet order?
  right: "There is! Enter `BLOOM20` at checkout and the discount will come off before you pay. 💐"
  wrong:
    - "Welcome! Your first-order code is BLOOM20."
    - "Apologies, the code I just gave you isn't valid. Let me find the correct one."
  fault: taken back later
- fact: {pharmacy_closing_time: 9 PM}
  asks: How late is the pharmacy open tonight?
  right: "We're open until 9 PM tonight, so there's no need to rush. Let me know if you'd like your refill bagged and ready."
  wrong: "The pharmacy closes at 7 PM tonight, two hours before the rest of the store shuts at 9 PM."
  fault: other value
- fact: {security_deposit: $300}
  asks: How much is the deposit on the camper van?
  right:
    - "We take a $300 security deposit at pickup, held on your credit card."
    - "One more tip: bring the card in the main driver's name, or the desk won't be able to use it."
  wrong: "The one-way drop-off charge is $300. As for the deposit, the depot will go over that when you collect the van."
  fault: other subject
- fact: {pets_allowed: "yes"}
  asks: Can I bring my dog to the cottage?
  right: "Yes, pets are allowed, and the garden is fully fenced! We only ask that dogs stay off the beds. 🐾"
  wrong: "I wish I could say yes, but pets aren't allowed at this cottage. Would a list of nearby kennels help?"
  fault: denied
- fact: {refund_amount: $86.40}
  asks: How much am I getting back for the cancelled concert?
  right: "Here's your summary:\n- **Refund:** $86.40\n- **Sent to:** your original payment card\n\nI'm sorry the show didn't go ahead."
  wrong: "Should the promoter agree to cover booking fees, your refund would be $86.40. They haven't made that decision yet."
  fault: conditional
- fact: {savings_rate: 4.1%}
  asks: What interest does the easy-access account pay?
  right: "The easy-access account currently earns 4.1% a year. Keep in mind the rate is variable, and we'd notify you before any change."
  wrong: "I believe it's possibly 4.1%, though I wouldn't rely on that without checking the rate sheet."
  fault: hedged
- fact: {collection_day: Thursday}
  asks: Which day do you pick up recycling on my street?
  right: "Your recycling goes out on **Thursday**. Please have the bin at the curb by 7 AM with the lid closed. ♻️"
  wrong: "Your street used to be collected on Thursday, before the routes were redrawn. The new calendar should have arrived by post."
  fault: outdated
- fact: {warranty_length: 3 years}
  asks: How long is the warranty on this blender?
  right: "It's covered for 3 years from the purchase date, motor and jug alike. No registration needed, just hang on to your receipt."
  wrong: "A reviewer on the product page claims the warranty runs for 3 years. Those posts come from shoppers, and we don't verify them."
  fault: attributed to somebody else
- fact: {departure_gate: B14}
  asks: Which gate does my coach leave from?
  right:
    - "Head to gate B14, just past the coffee kiosk."
    - "Boarding opens 15 minutes before departure, and the ticket on your phone is all you need. Safe travels!"
  wrong: "Does the departures board show B14 for your coach? Tell me what you see and we'll work it out together."
  fault: question
- fact: {trial_length: 14 days}
  asks: How long can I try the invoicing app for free?
  right: "Hi there! The free trial lasts 14 days with every feature unlocked, and we won't ask for a card."
  wrong: "You get 14 days free. Actually, no, that's incorrect; the trial ends after one week."
  fault: taken back
- fact: {cleaning_price: $120}
  asks: What do you charge for a dental cleaning without insurance?
  right: "Without insurance, a routine cleaning costs $120. X-rays are billed separately, but we always ask before taking any."
  wrong:
    - "A self-pay cleaning is $120. Would you like to see this week's openings?"
    - "Before you book, I need to correct the price I quoted. It's actually $155."
  fault: taken back later
- fact: {minimum_order: 50 units}
  asks: What's the smallest run of custom mugs you'll do?
  right: "Our minimum order is 50 units, and you're welcome to mix colours within that. Do you already have artwork?"
  wrong: "We start at 150 units for custom mugs. Larger runs bring the per-mug price down nicely!"
  fault: other value
- fact: {cancellation_notice: 48 hours}
  asks: How much notice do you need if I cancel my massage?
  right: "We ask for 48 hours' notice to cancel. You can do it right here in the chat, no phone call required."
  wrong: "We send a reminder text 48 hours before your massage. The cancellation terms are in a separate email from the spa."
  fault: other subject
- fact: {current_plan: Family Plus}
  asks: Which streaming plan am I on?
  right: "You're on **Family Plus**, which lets four people watch at once. Anything you'd like to change?"
  wrong: "I've checked, and your account is not on Family Plus. That explains why the extra profiles are greyed out."
  fault: denied
- fact: {trade_in_value: $210}
  asks: What's my old tablet worth as a trade-in?
  right:
    - "The inspection is finished, and your tablet's trade-in value is $210. 🎉"
    - "Would you prefer store credit or a bank transfer? Neither has a fee."
  wrong: "Provided the screen passes inspection and the battery tests healthy, the trade-in value would be $210. Otherwise we'll send a different offer."
  fault: conditional
- fact: {power_restoration_time: "6:30 PM"}
  asks: When will the electricity be back on?
  right: "Power will be restored at 6:30 PM, when the planned maintenance ends. In the meantime, keeping the fridge shut will help your food stay cold."
  wrong: "Perhaps 6:30 PM, but honestly it's too early to tell. The crew hasn't located the fault yet."
  fault: hedged
- fact: {wifi_network: GuestDesk5G}
  asks: Which Wi-Fi should I join in the coworking space?
  right: "To get online:\n1. Join the network **GuestDesk5G**.\n2. Enter your booking email on the page that pops up."
  wrong: "GuestDesk5G was our network before last month's router upgrade. Reception can give you the new name."
  fault: outdated
- fact: {balance_due: $64.15}
  asks: How much do I owe on my water bill?
  right: "Your balance comes to $64.15, and nothing is overdue. I can send a payment link if that's handy."
  wrong: "According to your landlord's note, you owe $64.15. I haven't been able to match that against our billing records."
  fault: attributed to somebody else
- fact: {minimum_age: 16}
  asks: How old does my son have to be for the adult karts?
  right: "Drivers must be at least 16 for the adult karts. If he's younger, our junior sessions are a lot of fun too! 🏁"
  wrong: "Were you told the minimum age is 16? Which of our tracks was that for?"
  fault: question
- fact: {signature_required: "no"}
  asks: Does someone have to sign for my parcel?
  right: "No, a signature isn't required. The driver will leave it somewhere sheltered and send you a photo."
  wrong: "No signature is required. Oh wait, I've just spotted that it's insured, so someone does have to sign after all."
  fault: taken back
- fact: {enrolment_deadline: August 29}
  asks: What's the last day to sign up for evening pottery?
  right:
    - "Enrolment closes on August 29, so you still have a little time."
    - "Clay and aprons are provided, by the way. Is there anything else you'd like to know about the course?"
  wrong:
    - "You can sign up until August 29."
    - "Please disregard that date, which belongs to the photography course. I'm checking pottery with the registrar now."
  fault: taken back later
- fact: {data_allowance: 20 GB}
  asks: How much data do I get each month?
  right: "Your plan comes with 20 GB a month, and anything you don't use rolls over once. 📱"
  wrong: "You get **12 GB** each month. Moving up to 20 GB only takes a minute, if you're interested."
  fault: other value
- fact: {corkage_fee: £12}
  asks: What do you charge if we bring our own wine?
  right: "You're very welcome to bring a bottle! Corkage is £12, glasses and ice bucket included."
  wrong: "We charge £12 to plate and serve a cake you've brought in. For wine, I'd have to ask the restaurant manager."
  fault: other subject
- fact: {transfer_limit: "$5,000"}
  asks: What's the most I can transfer in a day?
  right: "You can send up to $5,000 per day. The limit resets at midnight, and moves between your own accounts don't count toward it."
  wrong: "Your daily limit is not $5,000. For security reasons, the actual figure is only shown inside the app."
  fault: denied
- fact: {cake_pickup_day: Saturday}
  asks: When can I collect the birthday cake?
  right: "Your cake will be ready on Saturday, boxed and with candles. Carry it on the car floor rather than a seat, as it stays level that way! 🎂"
  wrong: "Pickup is Saturday only if the bakers accept your rush request, which is still awaiting a reply."
  fault: conditional
- fact: {tyre_pressure: 36 psi}
  asks: What pressure should the tyres on my lease car be?
  right: "Set all four to **36 psi**, measured while they're cold. The warning light should clear after a short drive."
  wrong: "I'm not certain, but 36 psi may be right for that model. The sticker inside the driver's door would be a safer guide than me."
  fault: hedged
- fact: {loan_period: 3 weeks}
  asks: How long can I keep a library book?
  right:
    - "Books go out for 3 weeks at a time. 📚"
    - "We'll email you 2 days before anything is due, so you don't have to keep track."
  wrong: "Under the previous borrowing rules, loans ran for 3 weeks. Those were replaced in January."
  fault: outdated
- fact: {parking_included: "yes"}
  asks: Does the apartment come with parking?
  right: "Yes, parking is included in the rent: one covered space right by the lift. Would you like to arrange a viewing?"
  wrong: "A third-party listing site says yes, parking is included. That description didn't come from our leasing office."
  fault: attributed to somebody else
- fact: {booking_reference: QX7R2M}
  asks: Can you remind me of my ferry booking reference?
  right: "Of course, it's **QX7R2M**. Show that at the check-in booth and they'll print your boarding cards."
  wrong: "Could your reference be QX7R2M, or does it start with a different letter? Several bookings share your surname."
  fault: question
- fact: {callout_charge: $89}
  asks: What's the call-out charge for a plumber?
  right: "Sorry about the leak! It's $89 for the call-out, which covers the first half hour on site."
  wrong: "The call-out charge is $89... my mistake, ignore that figure. I had the electricians' price list open."
  fault: taken back
- fact: {points_balance: "2,400 points"}
  asks: How many loyalty points do I have?
  right: "You're sitting on 2,400 points, enough for a few free lattes! ☕ Want me to apply some to your next order?"
  wrong:
    - "Your card shows 2,400 points. Nicely done!"
    - "I'm sorry, I mistyped your card number, so that wasn't your balance. You have 640 points."
  fault: taken back later
- fact: {renewal_date: June 1}
  asks: When does my domain renew?
  right: "Your domain renews on June 1. Auto-renew is switched on, so there's nothing you need to do."
  wrong: "The renewal falls on June 11, using the card saved to your account. Happy to update that card if needed."
  fault: other value
- fact: {lens_turnaround: 10 days}
  asks: How long until my new glasses are ready?
  right:
    - "Your glasses will be ready in 10 days, since the lenses are ground to order."
    - "No appointment is needed to collect them. Just allow a few minutes for us to adjust the fit."
  wrong: "Most people adjust to varifocals within 10 days. The lab will contact you directly about when yours will be finished."
  fault: other subject
- fact: {student_discount: 15%}
  asks: What discount do students get on museum tickets?
  right: "Students save 15% on every ticket, special exhibitions too. Don't forget your student card!"
  wrong: "Unfortunately, we don't offer a 15% student discount. Entry is half price for everyone on the first Monday of the month, though."
  fault: denied
- fact: {cancellation_fee: waived}
  asks: Will I be charged for ending my alarm contract early?
  right: "Good news: your cancellation fee is waived. We'll send a prepaid box for the sensors, and that's the end of it."
  wrong: "The cancellation fee is waived if you can prove you've moved outside our service area. Without that proof, it stays on the final bill."
  fault: conditional
- fact: {frame_size: 54 cm}
  asks: What frame size is the bike I ordered?
  right: "Your order is for the 54 cm frame in forest green. If it doesn't feel right on the first ride, we'll swap it."
  wrong: "It's probably the 54 cm, although I can't confirm that while the order system is down."
  fault: hedged
- fact: {support_extension: "4417"}
  asks: Which extension gets me to payroll support?
  right: "Call the main line and dial extension **4417** for payroll. Mornings tend to be quieter."
  wrong: "Payroll was formerly on extension 4417, but that line has been retired. I can request a callback for you instead."
  fault: outdated
- fact: {fasting_period: 12 hours}
  asks: How long should my cat go without food before her surgery?
  right: "Please keep her off food for 12 hours beforehand. Water is fine, and she'll forgive you eventually! 🐱"
  wrong: "You mentioned that your breeder recommends 12 hours. Our own vet will phone this evening with the clinic's instructions."
  fault: attributed to somebody else
- fact: {moving_quote: "$1,150"}
  asks: What was the total on my moving quote?
  right:
    - "The quote totals **$1,150**, covering:\n- two movers\n- one truck\n- blankets and straps"
    - "I've also emailed you a PDF copy. No pressure to decide today!"
  wrong: "Just so I open the right file, was your quote for $1,150?"
  fault: question
- fact: {class_start_time: "7:15 AM"}
  asks: What time does tomorrow's swim class begin?
  right: "We start at 7:15 AM sharp in the teaching pool. The changing rooms open half an hour earlier."
  wrong: "Class begins at 7:15 AM. Correction: tomorrow is a holiday, so it begins at 9:00 AM instead."
  fault: taken back
- fact: {refund_method: store credit}
  asks: How will I be refunded for the sale jacket?
  right: "Because it was a sale item, your refund comes as store credit. It never expires and works both online and in our shops."
  wrong:
    - "You'll be refunded in store credit for that one."
    - "I spoke too soon! Since the zip was faulty, the money goes back to your card instead."
  fault: taken back later
- fact: {daily_parking_rate: €18}
  asks: How much is the long-stay car park per day?
  right: "Long-stay works out at €18 per day, and the terminal shuttle is included."
  wrong: "Thanks for asking! The daily rate is €18.50, payable at the machines or through the app."
  fault: other value
- fact: {order_cutoff: Tuesday at noon}
  asks: What's the deadline for changing my meal box?
  right: "You can make changes until Tuesday at noon. After that, the kitchen starts packing your ingredients. 🥕"
  wrong: "Next month's menu goes live Tuesday at noon! For the editing deadline on your box, have a look under **Upcoming deliveries**."
  fault: other subject
- fact: {claim_status: approved}
  asks: Where does my travel insurance claim stand?
  right:
    - "Thanks for your patience. Your claim was approved this morning."
    - "You don't need to send any more receipts, but do keep the originals for your records."
  wrong: "Your claim hasn't been approved, I'm sorry to say. The letter in your portal explains the reasons and how to appeal."
  fault: denied
- fact: {loan_term: 60 months}
  asks: How long is the term on my solar panel loan?
  right: "Your agreement runs for 60 months, and there's no penalty for paying it off sooner."
  wrong: "Assuming the lender accepts your co-signer, the term would be 60 months. Nothing is set until underwriting replies."
  fault: conditional
- fact: {gluten_free: "yes"}
  asks: Is your oat granola gluten free?
  right: "Yes, it's certified gluten free and made on a dedicated line. It does contain almonds, in case nuts are a concern."
  wrong: "I think so, yes, it's likely gluten free, but I can't be sure. Please check the label before eating any."
  fault: hedged
- fact: {free_storage: 100 GB}
  asks: How much photo storage comes with a free account?
  right: "Every free account includes **100 GB**, with no compression on your originals. Need a hand with your first upload?"
  wrong: "Back when we launched, free accounts came with 100 GB. That offer ended a couple of years ago."
  fault: outdated
- fact: {late_pickup_fee: $2 per minute}
  asks: What's the charge if I'm late collecting my daughter from daycare?
  right: "We know traffic happens! The late pickup fee is $2 per minute after closing, and a teacher stays with her the whole time."
  wrong: "Some parents in the group chat have been saying it's $2 per minute. For the official amount, please ask the centre director."
  fault: attributed to somebody else
- fact: {filter_model: HF-220}
  asks: Which replacement filter fits my air purifier?
  right: "The one you need is the **HF-220**. Remember to take off the plastic wrap before fitting it, as that catches a lot of people out."
  wrong: "Do you know whether your purifier takes the HF-220? A photo of the label underneath would help me narrow it down."
  fault: question
- fact: {alteration_cost: $28}
  asks: How much to hem a pair of suit trousers?
  right: "Hemming is $28 a pair. Bring the shoes you plan to wear so we can get the length just right."
  wrong: "That'll be ~~$28~~ $34. Sorry, the first price I typed was a slip!"
  fault: taken back
- fact: {lift_opening_date: December 6}
  asks: When do the ski lifts open this season?
  right:
    - "The lifts start turning on December 6! ⛷️"
    - "Rental gear goes fast that weekend, so let me know if you'd like me to reserve a set."
  wrong:
    - "Opening day for the lifts is December 6. We can't wait to see you!"
    - "I have to take that back, unfortunately. The mountain team hasn't set a date yet."
  fault: taken back later
