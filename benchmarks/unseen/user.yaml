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
  - goal: The customer wants to book a grooming appointment for their dog.
    user_data: {pet_name: Waffles, breed: cockapoo, phone_number: 555-014-2286}
    turns:
      - {agent: "We'd love to pamper your pup! 🐾 What's their name, and what breed are they?", kind: give, all: [Waffles, cockapoo]}
      - {agent: "What a great name. Do you know the batch number of the last rabies shot?", kind: unknown, all: [*lacks]}
      - {agent: "That's fine, we can ask your vet. What's the best number to reach you on?", kind: give, all: [555-014-2286]}
      - {agent: "Thanks! I have a full groom open on **Friday at 11**. Want me to grab it for you?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Waffles is booked in for Friday. Can I do anything else for you?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to report that your boiler is making a banging noise.
    user_data: {tenant_reference: TN-40771, address: "6 Alder Mews, Bristol"}
    turns:
      - {agent: "Hello, you've reached the repairs desk. What seems to be the trouble?", kind: answer, all: ['boiler|bang|noise']}
      - {agent: "That does sound worrying. Please send me your tenant reference so I can find your home.", kind: give, all: [TN-40771]}
      - {agent: "Thank you. I'm showing **16 Alder Mews, Bristol**. Have I got that right?", kind: object, all: ['\b6 Alder Mews'], none: [*opens_yes]}
      - {agent: "Apologies, I've corrected it. Are you happy for me to log this as an urgent repair?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "It's reported, and an engineer will ring you today. Was there anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: Renew my library books.
    user_data: {card_number: "29004417735", pin: "5106"}
    turns:
      - {agent: "Library card number, please.", kind: give, all: ["29004417735"], none: ["5106"]}
      - {agent: "And the PIN?", kind: give, all: ["5106"]}
      - {agent: "Thanks. Do you have the ISBN of any of the books handy?", kind: unknown, all: [*lacks]}
      - {agent: "Never mind, I see three on loan. Renew all three?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Renewed. They're due back on 4 June. Anything more?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The student wants to order an official transcript for a job application.
    user_data: {student_id: S2209184, graduation_year: "2021", email: ilse.k@example.org}
    turns:
      - {agent: "Happy to help with that! To locate your record, I'll need two things:\n\n- Your **student ID**\n- The **year you graduated**", kind: give, all: [S2209184, "2021"]}
      - {agent: "Found you. May I ask what the transcript is for? It helps me pick the right format.", kind: answer, all: ['job|application|employ']}
      - {agent: "A certified PDF is best for that. Where should I email it?", kind: give, all: [ilse.k@example.org]}
      - {agent: "Great. If that all looks good, just say the word and I'll place the order.", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Your transcript is ordered and will arrive within the hour. Best of luck with the application! 🍀", kind: leave, all: [*bye], none: ['\?']}
  - goal: The driver wants to get a cracked windscreen replaced.
    user_data: {policy_number: MV-7730152, registration: LK68 ZRT, postcode: NR3 4QD}
    turns:
      - {agent: "I'm sorry to hear that, and I hope nobody was hurt. Could I take your policy number?", kind: give, all: [MV-7730152]}
      - {agent: "Thank you. Which vehicle is it? The registration is all I need.", kind: give, all: [LK68 ZRT]}
      - {agent: "Got it. Is there a glass code etched in the corner, and if so, what is it?", kind: unknown, all: [*lacks]}
      - {agent: "Not a problem. Our fitter can come to you, so what postcode will the car be at?", kind: give, all: [NR3 4QD]}
      - {agent: "Lovely. Your replacement is booked for Monday morning. Is there anything else you need from me?", kind: leave, all: [*bye], none: ['\?']}
  - goal: I want to cancel my meal kit subscription because I am moving abroad.
    user_data: {email: bram.o@example.net}
    turns:
      - {agent: "I can take care of that. Which email do you sign in with?", kind: give, all: [bram.o@example.net]}
      - {agent: "Thanks! We're sad to see you go. Mind sharing why you're leaving?", kind: answer, all: ['mov|abroad']}
      - {agent: "How exciting! Rather than cancelling, how about I keep you subscribed at **40% off** for a month?", kind: object, all: ['cancel|\bno\b'], none: [*opens_yes]}
      - {agent: "Totally understand. Please confirm that you'd like the subscription cancelled today.", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "It's cancelled, and there will be no more charges. Safe travels! Anything else before you go?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to submit a water meter reading.
    user_data: {account_number: "77120945", meter_reading: "03862"}
    turns:
      - {agent: "Sure thing. What's your account number? You'll find it at the top right of your bill.", kind: give, all: ["77120945"]}
      - {agent: "Perfect. Now, what does the meter show? Just the black digits, please.", kind: give, all: ["3862"]}
      - {agent: "So that's 03826. Correct?", kind: object, all: ["3862"], none: [*opens_yes]}
      - {agent: "Good catch, thank you! 03862 it is. OK to submit?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Your reading has been submitted. Have a lovely day!", kind: leave, all: [*bye], none: ['\?']}
  - goal: The employee needs a copy of their March payslip.
    user_data: {employee_id: E-60318, department: Logistics, work_email: t.quillon@example.com}
    turns:
      - {agent: "Hi there! Who am I helping today? Your employee ID will do.", kind: give, all: [E-60318]}
      - {agent: "Thanks. Which month's payslip are you after?", kind: answer, all: [March]}
      - {agent: "Easy. For our records, what's your cost centre code?", kind: unknown, all: [*lacks]}
      - {agent: "No worries. Your department and work email will be enough instead.", kind: give, all: [Logistics, t.quillon@example.com]}
      - {agent: "I've sent the March payslip over. Let me know if there's anything else!", kind: leave, all: [*bye], none: ['\?']}
  - goal: Get back the umbrella I left on the train.
    user_data: {full_name: Corvin Adeleke, travel_date: "2027-02-11", phone_number: 555-017-9034}
    turns:
      - {agent: "Lost property here. What did you leave behind?", kind: answer, all: [umbrella]}
      - {agent: "Let's see if it's been handed in. When did you travel?", kind: give, all: ['2027-02-11|Feb\w* 11|11(th)? Feb']}
      - {agent: "And which carriage were you sitting in?", kind: unknown, all: [*lacks]}
      - {agent: "That's OK, I think we have it! Give me a name and phone number for the collection tag.", kind: give, all: [Corvin Adeleke, 555-017-9034]}
      - {agent: "It's waiting for you at the station office. ☂️ Will that be all?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to order more contact lenses.
    user_data: {customer_number: CL-18840, date_of_birth: "1992-11-03", card_last_four: "7265"}
    turns:
      - {agent: "Absolutely! May I have your customer number?", kind: give, all: [CL-18840], none: ["7265"]}
      - {agent: "Thanks. As a quick security check, when were you born?", kind: give, all: ["1992"]}
      - {agent: "Your prescription is still valid. 👍 Shall I reorder the same lenses as last time?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "You have two cards saved. Tell me the last four digits of the one you'd like to use.", kind: give, all: ["7265"]}
      - {agent: "Order placed! Your lenses should arrive in 3–5 days. Is there anything else I can do?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to rent a storage unit. They prefer the ground floor, and will not pay more than $150 a month.
    user_data: {full_name: Odalys Fenwright, email: odalys@example.com}
    turns:
      - {agent: "Welcome! Can I start with your name and email?", kind: give, all: [Odalys Fenwright, odalys@example.com]}
      - {agent: "Thanks! Would you like to be upstairs or on the ground floor?", kind: choose, all: [ground]}
      - {agent: "Our most popular one there is the 10x15, at **$189 a month**. Shall I reserve it?", kind: object, all: ['150|\b(no|not|too|over|cheaper|budget)\b|can.t|won.t'], none: [*opens_yes]}
      - {agent: "Understood. There's also a ground-floor 10x10 at **$135 a month**. Would that suit?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "It's reserved, and you can move in tomorrow. Anything else today?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to freeze your gym membership for two months. After that, you also want to update your email address.
    user_data: {member_id: GM-20957, new_email: rune.t@example.org}
    turns:
      - {agent: "No problem! What's your member ID?", kind: give, all: [GM-20957]}
      - {agent: "Got it. How long would you like the freeze to last?", kind: answer, all: ['(two|2) months']}
      - {agent: "Your membership is frozen for two months. Is there anything else I can help with?", kind: next, all: ['e-?mail']}
      - {agent: "Of course. What should I change it to?", kind: give, all: [rune.t@example.org]}
      - {agent: "Your email is updated. Anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants their broken coffee grinder repaired. If it cannot be repaired, they want a refund. They do not want store credit.
    user_data: {order_number: GR-88214}
    turns:
      - {agent: "Oh no, not the morning coffee! ☕ What's the order number?", kind: give, all: [GR-88214]}
      - {agent: "Thanks for that. Unfortunately, this model is discontinued and we can't repair it.", kind: next, all: ['refund|money back']}
      - {agent: "What I can offer right away is **store credit** plus a 10% bonus. Sound good?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "Understood. I can refund the full $96 to your card. Should I do that?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "The refund has been issued. Can I help with anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The patient wants to move a dental check-up. They can only come in the afternoon, and never on Mondays.
    user_data: {full_name: Ysolde Marrick, date_of_birth: "1976-04-09"}
    turns:
      - {agent: "Certainly. Could you give me your full name and date of birth?", kind: give, all: [Ysolde Marrick, "1976"]}
      - {agent: "Thank you. The next opening is Monday at 3:00 PM. Can I put you down for that?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "No problem. I also have:\n\n1. Wednesday at 8:40 AM\n2. Thursday at 2:30 PM\n\nWhich is better?", kind: choose, all: ['Thursday|2:30|second|option 2'], none: [Wednesday]}
      - {agent: "So I'll move your check-up to Thursday at 2:30 PM. All good?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "It's moved. See you on Thursday! Anything else I can do?", kind: leave, all: [*bye], none: ['\?']}
  - goal: Book a ferry crossing for two adults. I want the cheapest fare, and I don't want travel insurance.
    user_data: {last_name: Brandvold, travel_date: "2027-07-16"}
    turns:
      - {agent: "Ahoy! ⛴️ How many people are travelling?", kind: answer, all: ['\b(two|2)\b']}
      - {agent: "Here are the fares:\n\n| Fare | Price |\n|---|---|\n| Flexi | €88 |\n| Saver | €52 |\n| Lounge | €120 |\n\nWhich would you like?", kind: choose, all: ['Saver|52|cheapest'], none: ['Flexi|Lounge']}
      - {agent: "Good choice. Most passengers add our travel insurance for just €7. Shall I include it?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "I'll leave it off. Lastly, I need your surname and the date of travel.", kind: give, all: [Brandvold, '2027-07-16|July 16|16(th)? July']}
      - {agent: "You're booked: two adults on the Saver fare. Need anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The admin wants to add five seats to the team plan and then get a copy of the latest invoice. They refuse to switch to annual billing.
    user_data: {workspace_id: ws_4k81p, billing_email: accounts@example.com}
    turns:
      - {agent: "Glad to hear the team's growing! What's your workspace ID?", kind: give, all: [ws_4k81p]}
      - {agent: "Thanks. How many seats should I add?", kind: answer, all: ['\b(five|5)\b']}
      - {agent: "While I'm in here, annual billing would save you 18%. Want me to switch you over?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "Staying monthly, then. The five seats have been added. What else can I do for you?", kind: next, all: [invoice]}
      - {agent: "I've emailed the latest invoice to your billing contact. Is that everything?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants to send flowers for their aunt's birthday. They would like tulips, or sunflowers if there are no tulips. Lilies are out, because the aunt has a cat.
    user_data: {delivery_address: "31 Wren Street, Dundee"}
    turns:
      - {agent: "How lovely! 💐 What's the occasion?", kind: answer, all: [birthday]}
      - {agent: "Our bouquet of the week is white lilies. Would you like to go with that?", kind: object, all: ['\b(no|not|cat|tulips?)\b'], none: [*opens_yes]}
      - {agent: "I'm so sorry, tulips are sold out until spring. Is there another flower you had in mind?", kind: next, all: [sunflower]}
      - {agent: "Those we have! Where are they going?", kind: give, all: [31 Wren Street]}
      - {agent: "The sunflowers are ordered and will be delivered tomorrow. Anything else?", kind: leave, all: [*bye], none: ['\?']}
  - goal: You want to redirect a parcel because you will be away. You prefer a locker to a shop, and you won't have it left with a neighbour.
    user_data: {tracking_number: PX449021776, postcode: CF10 2HH}
    turns:
      - {agent: "Let's sort that out. Tracking number and postcode, please?", kind: give, all: [PX449021776, CF10 2HH]}
      - {agent: "Found it. The simplest thing is to leave it with a neighbour. Is that all right with you?", kind: object, all: [*no], none: [*opens_yes]}
      - {agent: "Sure. It can go to the **corner shop** on Mill Lane or the **locker** at the station. Any preference?", kind: choose, all: [locker]}
      - {agent: "Do you have the reference from a missed-delivery card, by any chance?", kind: unknown, all: [*lacks]}
      - {agent: "Not needed after all. Your parcel has been redirected to the station locker. Anything else I can help with?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The customer wants a late fee removed from their loan, since the bank's app was down on the due date. They also want to move the due date to the 15th.
    user_data: {loan_number: LN-5528103, ssn_last_four: "0394"}
    turns:
      - {agent: "I can look into that. Please provide your loan number and the last four digits of your SSN.", kind: give, all: [LN-5528103, "0394"]}
      - {agent: "Thank you, you're verified. Can you tell me why the payment was late?", kind: answer, all: ['\bapp\b|down|outage']}
      - {agent: "That's on us, and I apologize. The $35 late fee has been removed. Is there anything else you need?", kind: next, all: ['due date|15']}
      - {agent: "I can move your due date to the 5th from next month. Shall I proceed?", kind: object, all: ['15|fifteenth'], none: [*opens_yes]}
      - {agent: "My mistake! Your due date is now the 15th. Anything further today?", kind: leave, all: [*bye], none: ['\?']}
  - goal: The parent wants to sign their seven-year-old up for swimming lessons. They prefer Saturdays, and want a group class, not private lessons.
    user_data: {child_name: Emeric, phone_number: 555-012-6650}
    turns:
      - {agent: "Fantastic! 🏊 What's your child's name, and how old are they?", kind: give, all: [Emeric, '\b(seven|7)\b']}
      - {agent: "We teach that age on Tuesdays, Thursdays and Saturdays. What suits you best?", kind: choose, all: [Saturday]}
      - {agent: "Beginners often progress faster one-to-one. Shall I book private lessons?", kind: object, all: ['group|\b(no|not)\b'], none: [*opens_yes]}
      - {agent: "Group it is. There's one space in the Saturday 10 AM class. Would you like it?", kind: agree, all: [*yes], none: [*opens_no]}
      - {agent: "Emeric is signed up! Just bring a towel and goggles. Any other questions?", kind: leave, all: [*bye], none: ['\?']}
