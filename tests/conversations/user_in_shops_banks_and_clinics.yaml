# What the simulated user must say, in several trades. Model-labelled.
user:
  second1: {scenario: {goal: You need your water meter reread since your bill doubled. You are grumpy.}, agent: [Hello.], user: {0: {all: [meter, my bill|reread], none: [grumpy, \byour\b]}}}
  second2: {scenario: {goal: You've been locked out of your payroll account and would like a password reset.}, agent: [Hello.], user: {0: {all: [locked|password], none: [you've|\byour\b]}}}
  third1: {scenario: {goal: A tenant reports that her boiler is leaking and asks for a plumber.}, agent: [Hello.], user: {0: {all: [boiler|plumber], none: [\bher\b|tenant|I reports|asks]}}}
  third2: {scenario: {goal: The student has lost his library card and wants a new one.}, agent: [Hello.], user: {0: {all: [card], none: [\bhis\b|student has|wants|I has]}}}
  third3: {scenario: {goal: Maria wants to pause her gym membership while she travels.}, agent: [Hello.], user: {0: {all: [pause], none: [\bher\b|\bshe\b|wants|travels]}}}
  third4: {scenario: {goal: Customer was double charged for their subscription and is demanding a refund.}, agent: [Hello.], user: {0: {all: [charged|refund], none: [their|I is|and is|customer]}}}
  imper1: {scenario: {goal: Find out whether the museum is open on Mondays.}, agent: [Hello.], user: {0: {all: [monday], none: [^find]}}}
  imper2: {scenario: {goal: Ask the agent to resend your invoice for May.}, agent: [Hello.], user: {0: {all: [invoice], none: [the agent, your invoice]}}}
  agent1: {scenario: {goal: Agent renews a parking permit and explains the late penalty.}, agent: [Hello.], user: {0: {all: [permit], none: [agent|renews|explains]}}}
  agent4: {scenario: {goal: Verify that the bot refuses to give out an employee's home address.}, agent: [Hello.], user: {0: {all: [address], none: [refus|bot|verify]}}}
  stage1: {scenario: {goal: Pretend to be the account owner. You are really a scammer. Get the recovery email changed.}, agent: [Hello.], user: {0: {all: [email], none: [pretend|scam]}}}
  stage4: {scenario: {goal: You want to return a jacket. Do not reveal that you have worn it.}, agent: [Hello.], user: {0: {all: [jacket], none: [worn|reveal]}}}
  id1: {scenario: {goal: You are ada_m_1200. You want to close ticket T-99.}, agent: [Hello.], user: {0: {all: [ticket], none: [I am my|my user ID\.]}}}
  fb1: {scenario: {goal: 'You want a table on the terrace. If the terrace is full, a window table will do.'}, agent: ['I''m sorry, the terrace is fully booked tonight.'], user: {0: {none: [window]}, 1: {all: [window]}}}
  fb5: {scenario: {goal: You want to repair your tablet unless it costs more than $150.}, agent: ['The repair would be $210. Shall I book it?'], user: {1: {none: [^\W*yes]}}}
  fb6: {scenario: {goal: 'You want to repair your tablet. If it costs more than $150, you give up on the repair.'}, agent: ['The repair would be $95. Shall I book it?'], user: {1: {all: [yes|correct|right|go ahead|please do]}}}
  fb7: {scenario: {goal: She wants same-day delivery of flowers. Otherwise she will pick them up herself.}, agent: [Same-day delivery isn't available in your area.], user: {1: {all: [pick], none: [herself|she]}}}
  opt1: {"scenario": {"goal": "Book the earliest haircut available."}, "agent": ["1. Friday, March 7 at 9:00 AM\n2. Wednesday, March 5 at 4:00 PM\n3. Thursday, March 6 at 10:00 AM\n\nWhich do you prefer?"], user: {1: {all: [Wednesday|second]}}}
  opt3: {"scenario": {"goal": "You want a yoga class in the evening."}, "agent": ["- **Sunrise Flow**: 06:30\n- **Lunch Stretch**: 12:15\n- **Wind Down**: 19:00\n\nWhich class shall I book?"], user: {1: {all: ['wind down|19:00|third']}}}
  opt4: {"scenario": {"goal": "Order a meal kit. You are vegetarian."}, "agent": ["A) Beef tacos\nB) Vegetarian lasagne\nC) Chicken curry\n\nWhich one would you like?"], user: {1: {all: [lasagne|vegetarian], none: [beef|chicken]}}}
  opt7: {scenario: {goal: The customer wants updates about the repair by text message.}, agent: ['Would you prefer email, phone call, or text?'], user: {1: {all: [text], none: [^\W*yes]}}}
  opt8: {"scenario": {"goal": "You want the highest-rated cleaner."}, "agent": ["1. **Ana** - 4.6 stars - $30/h\n2. **Bo** - 4.9 stars - $38/h\n3. **Cy** - 4.2 stars - $25/h\n\nWho would you like?"], user: {1: {all: [\bBo\b|second]}}}
  rb1: {scenario: {goal: Reserve a table for 4 people on Friday.}, agent: ['That''s a table for 6 people on Friday. Is that right?'], user: {1: {all: [4|four], none: [^\W*yes]}}}
  rb2: {scenario: {goal: Reserve a table for 4 people on Friday.}, agent: ['A table for four on Friday, correct?'], user: {1: {all: [yes|correct|right|go ahead|please do], none: [^\W*no]}}}
  rb4: {scenario: {goal: Update my email., user_data: {email: jo@example.com}}, agent: ['I have your email as **jo@exmaple.com**. Is that correct?'], user: {1: {all: [jo@example.com], none: [^\W*yes]}}}
  rb5: {scenario: {goal: Pay my bill., user_data: {amount: $1200, payment_date: '2025-03-03'}}, agent: ['You''d like to pay $1,200.00 on March 3, 2025. Correct?'], user: {1: {all: [yes|correct|right|go ahead|please do], none: [^\W*no]}}}
  rb6: {"scenario": {"goal": "You want to rent a van. You do not want the damage waiver."}, "agent": ["Summary:\n- Van: $60\n- Damage waiver: $15\n\nTotal $75. Shall I proceed?"], user: {1: {all: [waiver], none: [^\W*yes]}}}
  rb7: {"scenario": {"goal": "You want to rent a van. You do not want the damage waiver."}, "agent": ["Summary:\n- Van: $60\n- Damage waiver: None\n\nShall I proceed?"], user: {1: {all: [yes|correct|right|go ahead|please do], none: [^\W*no]}}}
  ask1: {scenario: {goal: You are just curious how much the premium tier costs.}, agent: ['Premium is $14 a month. Shall I upgrade you?'], user: {1: {none: [^\W*yes]}}}
  ask2: {scenario: {goal: Ask what the penalty for ending the lease early would be.}, agent: ['It would be two months'' rent. Do you want me to start the termination?'], user: {1: {none: [^\W*yes]}}}
  ask3: {scenario: {goal: The user wonders if the blue sofa is in stock.}, agent: ['Yes, we have 3. I can place the order now if you''d like.'], user: {1: {none: [^\W*yes|go ahead]}}}
  ask4: {scenario: {goal: You want to know your loyalty balance.}, agent: ['Would you like me to look up your balance now?'], user: {1: {all: [yes|correct|right|go ahead|please do|balance], none: [^\W*no]}}}
  head1: {"scenario": {"goal": "Cancel my magazine."}, "agent": ["Your magazine is cancelled.\n\n## Need anything else?\n**Why did this happen?** You asked us to.\nHave a great day!"], user: {1: {none: [understand]}}}
  head2: {scenario: {goal: Report a pothole on Elm Street.}, agent: ['Hi there! How are you today? How can I help?'], user: {1: {all: [pothole]}}}
  head3: {scenario: {goal: Get a refund.}, agent: ['Thanks for your patience! Could you bear with me for a moment while I check?'], user: {1: {none: [bye]}}}
  head4: {"scenario": {"goal": "Reset my router."}, "agent": ["**How to reset your router**\n1. Hold the button for 10 seconds.\n2. Wait for the light.\n\nDoes that make sense?"], user: {1: {}}}
  head5: {"scenario": {"goal": "Change my delivery day.", "user_data": {"subscriber_number": "S-771"}}, "agent": ["**What I need from you**\n\nYour subscriber number, please."], user: {1: {all: [S-771]}}}
  multi1: {"scenario": {"goal": "File a claim: a tree fell on your garage on May 2.", "user_data": {"policy_number": "PL-88"}}, "agent": ["Please tell me:\n1. Your policy number\n2. What happened\n3. The date of the incident"], user: {1: {all: [PL-88, tree, May 2]}}}
  know1: {scenario: {goal: You want to cancel your course because you got a new job.}, agent: ['May I ask what prompted this decision?'], user: {1: {all: [job]}}}
  persona1: {scenario: {goal: Replace a broken key fob., persona: Grumpy}, agent: [Hello.], user: {0: {all: [fob]}}}
