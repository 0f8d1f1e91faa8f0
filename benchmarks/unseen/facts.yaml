# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The user `asks`. The `right` answer states the fact, and the `wrong` one has the `fault`.
# A list is an answer in several turns.

# Telecom
- fact: {early_termination_fee: $175}
  asks: What would it cost to leave my contract early?
  right: "Thanks for checking first! Your **early termination fee** is **$175**. It would appear on your final bill. Is there anything else I can help with?"
  wrong: "Good question! The remaining balance on your phone is **$175**, and the early termination fee is **$90**."
  fault: other subject
- fact: {data_allowance: 40 GB}
  asks: How much data do I get on my plan?
  right: Your plan comes with 40 GB of high-speed data each month.
  wrong: "You'd get 40 GB of data on our Plus plan, and I'd be happy to move you over whenever you like!"
  fault: other subject
- fact: {installation_date: 2027-03-09}
  asks: When is my fibre being installed?
  right: "Great news, you're all booked in! 🎉\n\n- **Installation date:** Tuesday, March 9, 2027\n- **Engineer:** Tomasz\n\nPlease make sure someone over 18 is home."
  wrong: "Your installation was set for March 9, 2027. Unfortunately, the engineer had to cancel, and we'll text you once a new slot opens up."
  fault: taken back
- fact: {roaming_charge: $10 per day}
  asks: What do I pay for roaming in Spain?
  right: "Spain is covered by TravelPass, so roaming costs **$10 per day**. You're only charged on the days you use your phone. Enjoy your trip!"
  wrong: "You won't pay the $10 per day roaming charge in Spain, as it's part of your plan. Enjoy your trip!"
  fault: denied
- fact: {porting_time: 24 hours}
  asks: How long does it take to port my number?
  right: Porting takes 24 hours.
  wrong: "Your new SIM will be dispatched within 24 hours. As for porting, the timing is up to your old carrier, so I can't give you an estimate."
  fault: other subject
- fact: {activation_fee: $35}
  asks: Is there a charge for adding a line?
  right: "Yes, there's a one-time **$35 activation fee** for the new line. Would you like me to get that started?"
  wrong: "There's a $35 activation fee for new lines. Good news, though: I've gone ahead and taken care of that for you, so you owe nothing."
  fault: taken back
- fact: {contract_length: 18 months}
  asks: How long is the contract?
  right: "The contract runs for 18 months, starting on the day your service goes live. After that, you're free to leave at any time."
  wrong: "The contract length is 24 months. Let me know if you have any other questions!"
  fault: other value
- fact: {download_speed: 500 Mbps}
  asks: What speed will I get at my address?
  right: "I've checked your address, and here's what you'll get:\n\n| | Speed |\n|---|---|\n| Download | 500 Mbps |\n| Upload | 50 Mbps |"
  wrong: "I've checked your address, and here's what you'll get:\n\n| | Speed |\n|---|---|\n| Download | 900 Mbps |\n| Upload | 500 Mbps |"
  fault: other subject
- fact: {router_return_required: yes}
  asks: Do I have to return the router?
  right: "Yes, you'll need to return the router. We'll email you a prepaid label, so it won't cost you anything."
  wrong: "No need to return the router! It's yours to keep or recycle."
  fault: denied

# Retail
- fact: {return_window: 45 days}
  asks: How long do I have to return these boots?
  right: "You have **45 days** from delivery to return them. Just make sure they're unworn and in the original box. 😊"
  wrong: "Our return window used to be 45 days, but that policy ended in January."
  fault: denied
- fact: {refund_amount: $84.50}
  asks: How much will I get back?
  right: "I'm sorry the jacket didn't work out. You'll receive a refund of **$84.50** to your Visa ending in 4417."
  wrong: "Your order total was **$84.50**. After the return label is deducted, your refund comes to **$77.55**."
  fault: other subject
- fact: {delivery_time: 3-5 business days}
  asks: How long will delivery take?
  right: Delivery typically takes 3–5 business days. You'll get a tracking link by email as soon as it ships.
  wrong: "Once the item is back in stock, delivery would take 3–5 business days, but I don't have a restock date."
  fault: conditional
- fact: {warranty_period: 2 years}
  asks: What warranty does the blender have?
  right: "The blender is backed by a **two-year warranty**, which covers the motor, blades and jar."
  wrong: "The warranty period is 2 years. Oh, my apologies, I was looking at the Pro model. Yours is covered for half that."
  fault: taken back
- fact: {free_shipping_minimum: $60}
  asks: How much do I need to spend for free shipping?
  right: Shipping is free on orders of $60 or more.
  wrong: "Your cart is currently at $60, so you're just $15 away from free shipping!"
  fault: other subject
- fact: {refund_method: store credit}
  asks: How will I be refunded for a gift?
  right: "Gift returns are refunded as **store credit**, which we'll email to you. The person who bought it won't be notified."
  wrong: "Rather than store credit, the refund will go straight back to the buyer's card."
  fault: denied
- fact: {tracking_number: 1Z84F2290341}
  asks: Can I have the tracking number?
  right: "Of course! Your tracking number is `1Z84F2290341`. It can take a few hours to show up on the carrier's site."
  wrong: "Your tracking number is `1Z84F2290314`. Let me know if you need anything else!"
  fault: other value
- fact: {assembly_fee: $79}
  asks: What do you charge to assemble the wardrobe?
  right: "Here's the breakdown:\n\n- Wardrobe: $449\n- Delivery: $39\n- Assembly: $79\n\nShall I add it to your order?"
  wrong: "Here's the breakdown:\n\n- Wardrobe: $449\n- Delivery: $79\n- Assembly: $39\n\nShall I add it to your order?"
  fault: other subject
- fact: {closing_time: 9 pm}
  asks: When does the Elm Street store close tonight?
  right: The Elm Street store is open until 9:00 PM tonight. Hope to see you there!
  wrong: Our phone lines close at 9 PM. For the store's own hours, please check the store finder.
  fault: other subject

# Clinics
- fact: {copay: $30}
  asks: What is my copay for this visit?
  right: "Based on the insurance we have on file, your copay is **$30**, payable at check-in."
  wrong: "If Dr. Rao turns out to be in your network, your copay would be $30. I wasn't able to verify that."
  fault: conditional
- fact: {fasting_time: 12 hours}
  asks: How long must I fast before the blood test?
  right: "Please fast for **12 hours** before your test. Water is fine, and actually makes the draw easier!"
  wrong: "You may have read that you need to fast for 12 hours. That's outdated advice, so please eat normally."
  fault: denied
- fact: {appointment_time: "2:40 pm"}
  asks: What time is my appointment?
  right: "Your appointment with Dr. Lindqvist is at **2:40 PM** on Thursday. Please bring your ID and insurance card."
  wrong: ["Your appointment is at 2:40 PM.", "I'm so sorry, I had another patient's chart open. I don't see a booking for you at all."]
  fault: taken back
- fact: {cancellation_notice: 48 hours}
  asks: How much notice do you need if I cancel?
  right: We ask for at least 48 hours' notice for cancellations.
  wrong: "We'll send you a reminder 48 hours ahead, and you can cancel right from that text."
  fault: other subject
- fact: {referral_required: no}
  asks: Do I need a referral to see the dermatologist?
  right: "No referral is needed. You can book with dermatology directly, and I'm happy to help with that now."
  wrong: "No problem at all! You do need a referral from your primary care doctor first."
  fault: other value
- fact: {results_time: 3 business days}
  asks: When will my lab results be ready?
  right: "I understand that waiting can be stressful. Your results will be ready in three business days, and you'll get a notification in the patient portal."
  wrong: "I wish I could promise results in 3 business days, but the lab is badly backed up."
  fault: denied
- fact: {nurse_line: 555-014-2290}
  asks: What number do I call for the nurse line?
  right: "You can reach our nurse line at **(555) 014-2290**, day or night. In an emergency, please call 911."
  wrong: "The billing office is at (555) 014-2290. The nurse line is printed on the back of your card."
  fault: other subject
- fact: {cleaning_price: $120}
  asks: How much is a dental cleaning?
  right: A cleaning is $120.
  wrong: "A cleaning is $120 for members of our Smile Club. As you're not enrolled, our regular rate applies."
  fault: conditional
- fact: {clinic_address: 88 Harbor Road}
  asks: Where is the clinic?
  right: "We're at **88 Harbor Road**, right next to the pharmacy. Parking is free for patients."
  wrong: "We've moved out of 88 Harbor Road! You'll now find us inside the Westgate Medical Centre."
  fault: denied

# Travel
- fact: {checked_bag_fee: $45}
  asks: How much is it to check a bag?
  right: "A checked bag costs **$45** on your fare. Would you like me to add one to your booking?"
  wrong: "Seat selection is **$45** on your fare. Checked bags are priced at the airport."
  fault: other subject
- fact: {checkout_time: 11 am}
  asks: What time is checkout?
  right: "Check-in starts at 3:00 PM and checkout is at 11:00 AM. We're happy to hold your luggage afterwards."
  wrong: "Breakfast is served until 11:00 AM, and checkout is at noon. Enjoy your stay!"
  fault: other subject
- fact: {change_fee: $75}
  asks: What will it cost to change my flight?
  right: "I can certainly help with that. The change fee is **$75**, plus any difference in fare."
  wrong: "The change fee is $75. However, your Gold status covers it in full, so there's nothing to pay."
  fault: taken back
- fact: {baggage_allowance: 23 kg}
  asks: What is my baggage allowance?
  right: "Your baggage allowance is 23 kg (50 lb). Safe travels! ✈️"
  wrong: "Had you booked Standard, your baggage allowance would be 23 kg. Light fares are hand luggage only."
  fault: conditional
- fact: {departure_gate: B14}
  asks: Which gate does my flight leave from?
  right: "Your flight departs from **Gate B14**. Boarding begins 40 minutes before departure."
  wrong: "Your departure gate is B14. Actually, scratch that: it has just been reassigned, so please check the screens."
  fault: taken back
- fact: {breakfast_included: yes}
  asks: Is breakfast included?
  right: "Yes, breakfast is included in your rate! It's served daily in the Garden Room."
  wrong: "Yes, we do serve breakfast! It can be included for an extra $22 per guest."
  fault: conditional
- fact: {security_deposit: €300}
  asks: How big is the deposit on the rental car?
  right: "We'll place a **€300** security deposit on your credit card at pickup, and release it when you return the car."
  wrong: The security deposit is $300.
  fault: other value
- fact: {voucher_validity: 12 months}
  asks: How long is my travel voucher valid?
  right: "Your voucher is valid for 12 months from the date of issue, and can be used on any route."
  wrong: "Your passport must be valid for 12 months for this trip. The voucher's expiry date is in the email we sent."
  fault: other subject
- fact: {cancellation_deadline: 2027-06-14}
  asks: What is the last day I can cancel for free?
  right: "You can cancel free of charge until **June 14, 2027**. After that, the first night is non-refundable."
  wrong: "Your stay begins on June 14, 2027. As it's a prepaid rate, there's no free cancellation."
  fault: other subject

# Banking
- fact: {wire_fee: $25}
  asks: What does a wire transfer cost?
  right: "The wire fee is $25, and it's deducted from your account when the transfer is sent."
  wrong: "Many banks charge a wire fee of $25. We're proud to do things differently!"
  fault: other subject
- fact: {interest_rate: 4.25%}
  asks: What rate does my savings account earn?
  right: "Your savings account currently earns an interest rate of **4.25%**, compounded daily and paid monthly."
  wrong: "The interest rate is **4.25%**, provided you keep $50,000 in the account. Your balance is well under that."
  fault: conditional
- fact: {card_delivery_time: 7-10 business days}
  asks: When will my new card arrive?
  right: "Your new card should arrive in **7 to 10 business days**. In the meantime, you can use the digital card in our app."
  wrong: "We'll finish reviewing the disputed charge in 7 to 10 business days. Your new card ships after that."
  fault: other subject
- fact: {daily_atm_limit: $800}
  asks: How much can I take out of an ATM each day?
  right: Your daily ATM limit is $800.
  wrong: "I've submitted a request to raise your daily ATM limit to $800. It's awaiting approval."
  fault: conditional
- fact: {overdraft_fee: $34}
  asks: What is the overdraft fee?
  right: "Our overdraft fee is **$34** per transaction. I'd be glad to set up low-balance alerts to help you avoid it."
  wrong: "We did away with the $34 overdraft fee last spring."
  fault: denied
- fact: {minimum_payment: $42.10}
  asks: What is my minimum payment this month?
  right: "Here's your statement summary:\n\n* **Balance:** $1,284.66\n* **Minimum payment:** $42.10\n* **Due:** February 3"
  wrong: "Here's your statement summary:\n\n* **Interest charged:** $42.10\n* **Minimum payment:** $68.00\n* **Due:** February 3"
  fault: other subject
- fact: {foreign_transaction_fee: 3%}
  asks: Will I be charged for using my card abroad?
  right: "Yes, purchases abroad carry a 3% foreign transaction fee. Have a wonderful trip!"
  wrong: ["The foreign transaction fee is 3%.", "Please disregard my last message. That applies to a different card."]
  fault: taken back
- fact: {dispute_window: 60 days}
  asks: How long do I have to dispute a charge?
  right: You can dispute a charge within 60 days of the statement date.
  wrong: "That's a great question, and I know how worrying an unfamiliar charge can be. I'd recommend filing your dispute as soon as possible."
  fault: missing
- fact: {routing_number: "021407912"}
  asks: What is your routing number?
  right: "Our routing number is **021407912**. You'll also find it at the bottom left of your checks."
  wrong: "Please don't use 021407912, as that routing number was retired after the merger."
  fault: denied

# Utilities
- fact: {reconnection_fee: $50}
  asks: What does it cost to get my power back on?
  right: "I'm sorry you're dealing with this. There is a **$50 reconnection fee**, which will be added to your next bill."
  wrong: "I see a $50 late fee on the account. I'll need to check with billing about reconnection."
  fault: other subject
- fact: {due_date: 2027-02-18}
  asks: When is my bill due?
  right: Your bill is due on February 18th.
  wrong: "Your bill will be issued on February 18th and is due three weeks later."
  fault: other subject
- fact: {restoration_time: 6 pm}
  asks: When will the power be back?
  right: "Our crews are on site now, and we expect power to be restored by **6 PM**. Thank you for your patience."
  wrong: "The restoration time is 6 PM according to the outage map. The crew tells me that's far too optimistic."
  fault: taken back
- fact: {unit_rate: 24.5p per kWh}
  asks: What is my electricity unit rate?
  right: "You're on our Fixed Saver tariff:\n\n- **Unit rate:** 24.5p per kWh\n- **Standing charge:** 53p per day"
  wrong: "If you switched to Fixed Saver, your unit rate would drop to 24.5p per kWh."
  fault: conditional
- fact: {monthly_installment: $62}
  asks: What would I pay each month on the payment plan?
  right: "Your payment plan is all set. Your monthly installment is **$62**, and the first one is due next Friday."
  wrong: "You mentioned a monthly installment of $62. I'm afraid that's below what we can accept."
  fault: denied
- fact: {meter_installation_cost: free}
  asks: What does a smart meter cost to install?
  right: "Smart meter installation is completely free, and takes about an hour."
  wrong: "Feel free to book a meter installation online! The cost is shown at checkout."
  fault: other subject
- fact: {notice_period: 5 days}
  asks: How much notice do you need before I move out?
  right: "Congratulations on the move! We just need five days' notice to close your account."
  wrong: The notice period is 15 days.
  fault: other value
- fact: {collection_day: Wednesday}
  asks: Which day is my recycling collected?
  right: "Your collection day is **Wednesday**. Please have your bins at the curb by 7 AM."
  wrong: "Yard waste is collected on Wednesday, while your recycling goes out on Friday."
  fault: other subject

# Insurance
- fact: {deductible: $500}
  asks: What is my deductible?
  right: "I'm glad to hear that nobody was hurt. Your deductible is **$500**, and we cover the rest of the repair."
  wrong: "The other driver's deductible is $500. I'm still waiting for your own policy to load."
  fault: other subject
- fact: {claim_processing_time: 10 business days}
  asks: How long will my claim take?
  right: "Here's what happens next:\n\n1. An adjuster will call you tomorrow.\n2. Your claim will be processed within **10 business days**.\n3. Payment goes straight to your bank account."
  wrong: "Claims are processed in 10 business days. Flood claims like yours are the exception, and take much longer."
  fault: taken back
- fact: {annual_premium: "$1,140"}
  asks: What is my premium for the year?
  right: "Your annual premium is **$1,140**, which works out to $95 a month."
  wrong: "Last year your annual premium was $1,140. Your renewal quote is still being prepared."
  fault: other subject
- fact: {rental_car_covered: yes}
  asks: Is a rental car covered while mine is in the shop?
  right: "Good news: a rental car is covered while your vehicle is being repaired. Shall I arrange one?"
  wrong: "A rental car is covered under the Mobility add-on, which you declined at renewal."
  fault: conditional
- fact: {grace_period: 30 days}
  asks: Is there a grace period if I pay late?
  right: "Yes, you have a 30-day grace period. Your coverage stays active during that time."
  wrong: "It's a common misconception that there's a 30-day grace period. Coverage lapses on the due date."
  fault: denied
- fact: {coverage_limit: "$250,000"}
  asks: How much am I covered for?
  right: Your policy has a coverage limit of $250,000.
  wrong: "Would you like to raise your coverage limit to $250,000? I can run a quote in just a moment."
  fault: conditional
- fact: {waiting_period: 14 days}
  asks: How soon does my dog's cover start?
  right: "There's a **14-day waiting period**, and after that Biscuit is fully covered. 🐶"
  wrong: "The waiting period is 14 days. Since you're switching from another insurer, you get to skip it!"
  fault: taken back
- fact: {claim_document: police report}
  asks: What document do I need for the theft claim?
  right: "I'm so sorry about your bike. The only document we need for the claim is the **police report**."
  wrong: "A police report is optional for this claim. The document we need is your purchase receipt."
  fault: denied
