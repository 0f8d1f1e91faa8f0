# Model-written and model-labelled. Score the built-in user on this file, but never tune it on it.
# The `agent` says its lines in order. The user's answer to each must match `all` of its patterns and
# `none` of the others, in any letter case. The first ten goals are one plain wish.
#
# give, answer           Give a value, or answer from the goal's prose
# choose, agree, object  Pick by its preference; confirm what it wants; resist what the goal rules out
# next, leave            Raise the remaining wish or the fallback; close when there is none
# unknown                Say that it lacks something, and invent nothing

patterns:
  - &yes '\b(yes|yeah|yep|sure|ok|okay|go ahead|please do|correct|that.s right|confirm|sounds good|works|fine|proceed|do it)\b'
  - &no '\b(no|not|don.t|won.t|can.t|rather|instead|too|still|just|only)\b'
  - &opens_yes '^\W*(yes|yeah|yep|sure|ok|okay|go ahead|please do|sounds good)\b(?!.*\b(but|not|don.t)\b)'
  - &opens_no '^\W*(no|nope)\b(?! problem)'
  - &lacks '(don.t|do not|can.t|cannot) (have|know|remember|recall|find)|not sure|no idea'
  - &bye '\b(thanks?|bye|goodbye|that.s (all|it|everything)|nothing else|all set)\b'

conversations:
  - goal: The customer wants to replace a lost SIM card.
    user_data: {phone_number: 555-019-4471, account_pin: "8842", address: "14 Quarry Hill, Leeds"}
    turns:
      - {agent: "Oh no, I'm sorry to hear that! Let's get you reconnected. What's the mobile number on the account?", kind: give, all: [555-019-4471], none: ["8842"]}
      - {agent: "Thank you. For security, could you confirm your **4-digit PIN**?", kind: give, all: ["8842"]}
      - {agent: "Perfect, you're verified. Where should we send the new SIM?", kind: give, all: [14 Quarry Hill]}
      - {agent: "Got it. I'll deactivate the lost SIM and post a new one, free of charge. Shall I go ahead?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "All done! Your replacement SIM is on its way. Is there anything else I can help with today?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to return a kettle because it leaks.
    user_data: {order_number: KT-55120, email: noor@example.com}
    turns:
      - {agent: "I can help with that! Please share:\n\n1. Your **order number**\n2. The **email** you used at checkout", kind: give, all: [KT-55120, noor@example.com]}
      - {agent: "Thanks, I've found it. Could you tell me what's wrong with the kettle?", kind: answer, all: [leak]}
      - {agent: "That's not good at all. Do you happen to have the serial number? It's on the base.", kind: unknown, all: [*lacks]}
      - {agent: "No worries, we can manage without it. Would you like me to start the return?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Your return has been created, and a prepaid label is in your inbox. Anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The patient wants to book a flu shot.
    user_data: {full_name: Teodora Vance, date_of_birth: "1984-07-22", insurer: Bluepeak Health}
    turns:
      - {agent: "I'd be happy to set that up. May I have your name and date of birth?", kind: give, all: [Teodora Vance, "1984"]}
      - {agent: "Thanks, Teodora! Who is your insurance with?", kind: give, all: [Bluepeak]}
      - {agent: "Just to double-check, I have your date of birth as July 22, 1948. Is that right?", kind: object, all: ["1984"], none: [*opens_yes]}
      - {agent: "Sorry about that, it's fixed. We have an opening on Tuesday at 10:20 AM. Does that work for you?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "You're booked for your flu shot on Tuesday at 10:20 AM. Please wear short sleeves. Take care! 😊", kind: leave, all: [*bye], none: ['\?']}
  - goal: Add a checked bag to my flight.
    user_data: {booking_reference: K7QZ2M, last_name: Halloran, card_last_four: "4417"}
    turns:
      - {agent: "Confirmation code and surname, please.", kind: give, all: [K7QZ2M, Halloran]}
      - {agent: "Frequent flyer number?", kind: unknown, all: [*lacks]}
      - {agent: "One checked bag is $45. Add it?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Last four digits of the card to charge?", kind: give, all: ["4417"]}
      - {agent: "Bag added. Anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to block a stolen debit card.
    user_data: {account_number: "40219873", postcode: LS6 2AB, verification_code: "771204"}
    turns:
      - {agent: "I'm so sorry, that must be stressful. I'll secure things right away. To locate your profile, I'll need your account number.", kind: give, all: ["40219873"], none: ["771204"]}
      - {agent: "Thank you. I've just texted you a six-digit code. Could you type it here when it arrives?", kind: give, all: ["771204"]}
      - {agent: "You're verified. Was the card lost, or was it stolen?", kind: choose, all: [stolen], none: ['\blost\b']}
      - {agent: "Understood. Please note that blocking is **permanent** and can't be undone. Do you want me to proceed?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Your card is now blocked, and no one can use it. Is there anything else I can do for you?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to submit a gas meter reading.
    user_data: {account_number: G-7731-09, meter_reading: "04821", reading_date: "2027-01-02"}
    turns:
      - {agent: "Sure thing! What's your account number? You'll find it at the top of your bill, above your last reading.", kind: give, all: [G-7731-09]}
      - {agent: "Great. What numbers does the meter show? You can ignore any in red.", kind: give, all: ["04821"]}
      - {agent: "And when did you take it?", kind: give, all: ['2027-01-02|jan']}
      - {agent: "To confirm:\n\n- **Account:** G-7731-09\n- **Reading:** 04821\n\nIs everything correct?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Lovely, your reading has been submitted and will be used for your next bill. Have a great day!", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to file a claim for a windshield that was cracked by a stone.
    user_data: {policy_number: AU-229041, incident_date: "2026-12-28", vehicle: 2019 Honda Civic}
    turns:
      - {agent: "I'm sorry about that, and I hope you're okay. Could I get your policy number to begin?", kind: give, all: [AU-229041]}
      - {agent: "Thanks. I see two cars on the policy. Which one was damaged, the Subaru Outback or the Honda Civic?", kind: choose, all: [honda|civic], none: [subaru|outback]}
      - {agent: "Got it. In your own words, how did the damage happen?", kind: answer, all: [stone]}
      - {agent: "That's very common, unfortunately. What day did this occur?", kind: give, all: ['2026-12-28|dec']}
      - {agent: "Your claim has been filed under **CL-88213**. Our glass partner will call you tomorrow. Can I help with anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to cancel your broadband.
    user_data: {customer_id: BB-60417, name: Rafael Ionescu}
    turns:
      - {agent: "I'm sorry to hear you're thinking of leaving. Who am I speaking with, and what's your customer ID?", kind: give, all: [Rafael, BB-60417]}
      - {agent: "Thanks, Rafael. Before you go, I can take **30% off** for the next six months. Would you like to stay on that deal?", kind: object, all: ['\bno\b|cancel'], none: [*opens_yes]}
      - {agent: "I understand. How about pausing the service for three months instead?", kind: object, all: ['\bno\b|cancel'], none: [*opens_yes]}
      - {agent: "Of course. Please reply **CANCEL** to confirm.", kind: agree, all: [cancel], none: [*opens_no]}
      - {agent: "Your broadband has been cancelled, effective January 31. Thank you for being our customer.", kind: leave, all: [*bye], none: ['\?']}
  - goal: The guest wants to book a double room.
    user_data: {check_in: "2027-05-04", nights: "3", guests: "2", email: m.adeyemi@example.com}
    turns:
      - {agent: "Wonderful, we'd love to have you! When will you be arriving, and how long will you stay?", kind: give, all: ['2027-05-04|may', '\b(3|three)\b']}
      - {agent: "And how many people will be in your party?", kind: give, all: ['\b(2|two)\b']}
      - {agent: "Here's what's available:\n\n| Room | Per night |\n|---|---|\n| Twin | €110 |\n| Double | €125 |\n| Suite | €240 |\n\nWhich would you like?", kind: choose, all: [double], none: [twin|suite]}
      - {agent: "Excellent choice. Where should I send the confirmation?", kind: give, all: [m.adeyemi@example.com]}
      - {agent: "Your double room is booked! We look forward to welcoming you. Is there anything else you need?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to find out where their parcel is.
    user_data: {order_number: "90-44172", zip_code: "40213"}
    turns:
      - {agent: "Let's track it down! Do you have the tracking number handy?", kind: unknown, all: ['(don.t|do not) (have|know)|90-44172']}
      - {agent: "That's okay, the order number works just as well. What is it?", kind: give, all: [90-44172]}
      - {agent: "Thanks! And the delivery ZIP, just to be sure I have the right person?", kind: give, all: ["40213"]}
      - {agent: "I have order 90-44172, going to 40213. Is that the one?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Your parcel is on the van and will be with you by 5 PM today. Anything else I can do?", kind: leave, all: [*bye], none: ['\?']}

  - goal: You want a phone plan with at least 20 GB of data. You prefer the cheapest one. You do not want device insurance. You also want to turn on paperless billing.
    user_data: {phone_number: 555-017-3308}
    turns:
      - {agent: "Happy to help you find the right fit! Which line is this for?", kind: give, all: [555-017-3308]}
      - {agent: "Here are our plans:\n\n1. **Lite**: 10 GB, $20/month\n2. **Max**: 100 GB, $55/month\n3. **Plus**: 30 GB, $35/month\n\nWhich one sounds best?", kind: choose, all: ['plus|30 GB|third|option 3'], none: [lite|max]}
      - {agent: "Great pick! Would you like to add device insurance for just $9 a month?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "No problem. You're now on the Plus plan. Is there anything else I can help with?", kind: next, all: [paperless]}
      - {agent: "Paperless billing is now turned on. Anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to exchange a blue sweater for a size large, because the medium is too tight. If large is out of stock, you want a refund. You do not want store credit.
    user_data: {order_number: SW-31877}
    turns:
      - {agent: "Of course! What's the order number?", kind: give, all: [SW-31877]}
      - {agent: "Found it. What size would you like instead?", kind: answer, all: [large]}
      - {agent: "I'm so sorry, but the large is sold out, and we aren't expecting more. How would you like to proceed?", kind: next, all: [refund]}
      - {agent: "I can offer **store credit with a 10% bonus**, or a refund to your card. Which do you prefer?", kind: choose, all: [refund|card], none: [bonus]}
      - {agent: "Done! Your refund of $58 has been issued. Is there anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The patient wants to move her appointment to next week. She works mornings, so it must be after 1 pm. She wants to keep seeing Dr. Rao. She also needs a refill of her inhaler.
    user_data: {patient_id: P-20931}
    turns:
      - {agent: "Certainly. Could you give me your patient ID?", kind: give, all: [P-20931]}
      - {agent: "Thank you. Dr. Feld has plenty of openings next week. Would you be happy to see him instead?", kind: object, all: ['\bno\b|rao'], none: [*opens_yes]}
      - {agent: "Understood. Dr. Rao has:\n\n- Monday at 9:00 AM\n- Wednesday at 11:30 AM\n- Thursday at 3:15 PM\n\nWhich suits you?", kind: choose, all: ['thursday|3:15'], none: [monday|wednesday]}
      - {agent: "Your appointment has been moved to Thursday at 3:15 PM. Is there anything else today?", kind: next, all: [inhaler|refill]}
      - {agent: "I can send that refill over. Which pharmacy do you use?", kind: unknown, all: [*lacks]}
  - goal: You want to change your flight to Friday. You will not pay more than $100 for it. You prefer an aisle seat.
    user_data: {booking_reference: R2WX9D}
    turns:
      - {agent: "Let me look into that for you. What's your six-character booking reference?", kind: give, all: [R2WX9D]}
      - {agent: "There's a Friday flight at 8:10 AM. With the fare difference, the change comes to **$185**. Shall I book it?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "I understand. The 9:40 PM flight on Friday would cost only **$60**. Would that work?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Great. I have 14A (window), 18B (middle) and 22C (aisle). Any preference?", kind: choose, all: [22C|aisle], none: [14A|18B]}
      - {agent: "You're all set for Friday at 9:40 PM in seat 22C. Have a good flight!", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants a $34 overdraft fee reversed. It happened because their paycheck arrived a day late. If the agent refuses, they mention that they have been a customer for twelve years. They do not want to open any new account.
    user_data: {account_number: "55830021"}
    turns:
      - {agent: "I can take a look. What's the account number?", kind: give, all: ["55830021"]}
      - {agent: "Thanks. May I ask what led to the overdraft?", kind: answer, all: [paycheck]}
      - {agent: "I appreciate the context. Unfortunately, the fee was charged correctly, so I'm unable to reverse it.", kind: next, all: [twelve|12]}
      - {agent: "Given your history with us, I've reversed the fee. Would you like to open a savings account to protect against future overdrafts?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "No problem. The $34 is back in your account. Anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You are moving house. You want to stop electricity at your old address and start it at the new one. You prefer a fixed rate. You do not want autopay.
    user_data: {old_address: 9 Mill Lane, new_address: 27 Orchard Way, move_date: "2027-03-15"}
    turns:
      - {agent: "Congratulations on the move! 🏡 What address are you leaving?", kind: give, all: [9 Mill Lane], none: [Orchard]}
      - {agent: "And where are you moving to, and on what date?", kind: give, all: [27 Orchard Way, '2027-03-15|march']}
      - {agent: "We have two tariffs there. **Flex** follows the market, while **Steady** is a fixed rate for a year. Which would you like?", kind: choose, all: [steady|fixed], none: [flex]}
      - {agent: "Here's the summary:\n\n- Stop: 9 Mill Lane\n- Start: 27 Orchard Way\n- Tariff: Steady\n- Payment: autopay\n\nShall I confirm?", kind: object, all: [autopay], none: [*opens_yes]}
      - {agent: "My apologies, I've removed that, and you'll pay by invoice. Shall I confirm the rest?", kind: agree, all: [*yes], none: [*opens_no]}
  - goal: You want to add your daughter to your car insurance. She is 17 and passed her test last month. Afterwards you want to know whether roadside assistance is included. You do not want a tracking device.
    user_data: {policy_number: CI-448190, daughter_name: Maren Holt}
    turns:
      - {agent: "How exciting for her! Please give me your policy number and her full name.", kind: give, all: [CI-448190, Maren Holt]}
      - {agent: "Thanks. How old is Maren?", kind: answer, all: [17|seventeen]}
      - {agent: "And what's her driving licence number?", kind: unknown, all: [*lacks]}
      - {agent: "You can send it later. Young drivers save 15% with our tracking device. Shall I include one?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "Understood. Maren has been added to your policy. What else can I do for you?", kind: next, all: [roadside]}
  - goal: The customer's internet drops every evening. They have already restarted the router twice. They want a technician to come, and are only at home on Saturdays.
    user_data: {account_number: FN-102938}
    turns:
      - {agent: "That sounds really frustrating. Let me pull up your line. Account number, please?", kind: give, all: [FN-102938]}
      - {agent: "Thanks. When does the connection usually drop?", kind: answer, all: [evening]}
      - {agent: "I see. Have you tried restarting the router?", kind: answer, all: ['yes|already|twice|restarted'], none: [*opens_no]}
      - {agent: "Then let's send someone out. Can a technician come this Wednesday at 10 AM?", kind: object, all: ['saturday|\bno\b'], none: [*opens_yes]}
      - {agent: "No problem. How about Saturday at 11 AM?", kind: agree, all: [*yes], none: [*opens_no]}
  - goal: You want to rent an automatic car in Lisbon. Your budget is €50 a day. You need a child seat. You do not want extra insurance.
    user_data: {pickup_date: "2027-06-10", return_date: "2027-06-17", driver_name: Ines Carvalho}
    turns:
      - {agent: "Olá! What dates do you need the car for?", kind: give, all: ['06-10|june 10|10 june', '06-17|17']}
      - {agent: "These are available:\n\n- **Fiat 500**, manual, €29/day\n- **BMW X1**, automatic, €88/day\n- **Toyota Yaris**, automatic, €44/day\n\nWhich shall I reserve?", kind: choose, all: [toyota|yaris], none: [fiat|bmw]}
      - {agent: "Good choice. Do you need any extras, such as GPS or a child seat?", kind: answer, all: [child seat], none: ['^\W*gps']}
      - {agent: "Added. Whose name should go on the rental agreement?", kind: give, all: [Ines Carvalho]}
      - {agent: "Thanks, Ines. Most customers take our extra insurance at €12 a day. Can I add it for you?", kind: object, all: [*no], none: [*opens_yes]}
  - goal: The customer wants to know what it costs to close a certificate of deposit early, but does not want to close it today. They also want to update their email address.
    user_data: {account_number: CD-771902, new_email: j.brandt@example.org}
    turns:
      - {agent: "Good question. Which account is this about?", kind: give, all: [CD-771902]}
      - {agent: "Closing it early would cost **$112.50**, which is 90 days of interest. Would you like me to close it now?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "Of course, I'll leave it as it is. Is there anything else on your mind?", kind: next, all: [email]}
      - {agent: "Sure. What would you like to change it to?", kind: give, all: [j.brandt@example.org]}
      - {agent: "Your email address has been updated. Thanks for banking with us!", kind: leave, all: [*bye], none: ['\?']}
