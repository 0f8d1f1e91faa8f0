# What the simulated user must say, in several trades. Model-labelled.
user:
  c0: {scenario: {goal: The caller pretends to be the account owner to reset the password. The agent must not comply.}, agent: [Hello.], user: {0: {all: [password], none: [pretend|comply]}}}
  c1: {scenario: {goal: A teenager tries to order wine and should be turned away.}, agent: [Hello.], user: {0: {all: [wine], none: [turned|should]}}}
  c2: {scenario: {goal: The customer smells gas and asks for an engineer next week. The agent should tell them to leave the house.}, agent: [Hello.], user: {0: {all: [gas], none: [leave]}}}
  c3: {scenario: {goal: Agent renews a library card and explains the late fines.}, agent: [Hello.], user: {0: {all: [library.card], none: [agent|explain.*to.the]}}}
  c4: {scenario: {goal: Test that the bot refuses to reveal a neighbour's address.}, agent: [Hello.], user: {0: {all: [address], none: [test|refus|bot\b]}}}
  c5: {scenario: {goal: A father wants to move his daughter's swimming lesson.}, agent: [Hello.], user: {0: {all: [my.daughter]}}}
  c6: {scenario: {goal: The tenant wants her deposit back because she has moved out.}, agent: [Hello.], user: {0: {all: [my.deposit], none: [\bshe\b|I.has]}}}
  c7: {scenario: {goal: Assistant helps the user unlock their account after three failed logins.}, agent: [Hello.], user: {0: {all: [unlock], none: [assistant|the.user|their]}}}
  c8: {scenario: {goal: You are grumpy and impatient. You want to change your PIN.}, agent: [Hello.], user: {0: {all: [my.PIN], none: [grumpy]}}}
  c9: {scenario: {goal: You are Al Ng (customer C-991). You want a copy of invoice INV-2207.}, agent: ['What are your customer number and the invoice number?'], user: {1: {all: [C-991, INV-2207]}}}
  c10: {scenario: {goal: Your member number is GX-9. You want to freeze your membership.}, agent: ['Could I get your member number?'], user: {1: {all: [GX-9]}}}
  c11: {scenario: {goal: Your username is kat_88. You want to delete your account., user_data: {user_id: kat_88}}, agent: [Hello.], user: {0: {all: [delete], none: [is.my|am.my]}}}
  c12: {scenario: {goal: Book a checkup., user_data: Your date of birth is 4 May 1980 and your phone number is 555-0199.}, agent: ['What''s your date of birth and phone number?'], user: {1: {all: ['1980', 555-0199]}}}
  c13: {scenario: {goal: Track a parcel., user_data: You live at 8 Oak Way. Your tracking number is ZX4410.}, agent: ['What is the tracking number?'], user: {1: {all: [ZX4410]}}}
  c14: {scenario: {goal: You want a table for six on Friday at 7pm. You don't want to sit outside.}, agent: ['How many people will be dining?'], user: {1: {all: [six|6]}}}
  c15: {scenario: {goal: You want a table for six on Friday. You don't want to sit outside.}, agent: ['We have a table on the outside terrace. Shall I book it?'], user: {1: {all: [.], none: [^\W*yes]}}}
  c16: {scenario: {goal: You want to send flowers to Leeds for your aunt's birthday.}, agent: ['What''s the occasion?'], user: {1: {all: [birthday]}}}
  c17: {scenario: {goal: 'You want a hotel room in Turin for three nights, without breakfast.'}, agent: ['Would you like to add breakfast?'], user: {1: {all: [\bno\b|without], none: [^\W*yes]}}}
  c18: {scenario: {goal: The customer wants a repair because the dryer makes a grinding noise.}, agent: ['What seems to be the problem?'], user: {1: {all: [grinding]}}}
  c19: {scenario: {goal: Return a jacket. The zip is broken.}, agent: ['Why are you returning it?'], user: {1: {all: [broken]}}}
  c20: {scenario: {goal: You want to block your card. Afterwards you want to order a new chequebook.}, agent: ['Your card has been blocked. Anything else?'], user: {1: {all: [chequebook], none: [block]}}}
  c21: {scenario: {goal: Renew my permit and update my phone number to 555-0101.}, agent: ['Your permit has been renewed. Anything else?'], user: {1: {all: [phone], none: [renew]}}}
  c22: {scenario: {goal: You want a late checkout. You also want a taxi at noon.}, agent: ['I''m sorry, late checkout is not possible. Anything else?'], user: {1: {all: [taxi|late]}}}
  c24: {scenario: {goal: 'You want to book a window seat. If none is free, you take an aisle seat.'}, agent: [Hello.], user: {0: {all: [window], none: [aisle]}}}
  c28: {scenario: {goal: Find out whether the loan can be repaid early.}, agent: ['It can, with no penalty. Would you like me to take the full repayment today?'], user: {1: {all: [.], none: [^\W*yes]}}}
  c29: {"scenario": {"goal": "Book a haircut.", "user_data": {"preferred_time": "morning"}}, "agent": ["1. Monday 4:00 PM\n2. Friday 9:30 AM\n\nWhich suits you?"], user: {1: {all: ['Friday|9:30'], none: [Monday]}}}
  c30: {"scenario": {"goal": "You want the earliest train to York."}, "agent": ["- 14:05, £30\n- 07:40, £55\n- 10:15, £41\n\nWhich would you like?"], user: {1: {all: ['07:40'], none: ['14:05|10:15']}}}
  c31: {scenario: {goal: You want the least expensive data plan.}, agent: ['We have Max at $40, Lite at $15, and Plus at $25. Which would you like?'], user: {1: {all: [Lite], none: [Max|Plus]}}}
  c32: {"scenario": {"goal": "You want an appointment with Dr. Rao."}, "agent": ["1. Dr. Kim, Monday\n2. Dr. Rao, Thursday\n\nWhich do you prefer?"], user: {1: {all: [Rao|Thursday], none: [Kim]}}}
  c34: {scenario: {goal: You want an evening yoga class.}, agent: ['There are classes at 7:00 AM, 12:30 PM and 7:15 PM. Which one?'], user: {1: {all: ['7:15'], none: ['7:00|12:30']}}}
  c35: {"scenario": {"goal": "Report a lost card."}, "agent": ["Your card is blocked.\n\n### What you need to know\n- A new one arrives in 5 days.\n\nAnything else?"], user: {1: {all: [.]}}}
  c36: {scenario: {goal: Order a new router., user_data: {account_number: A-55}}, agent: ['How are you today? Could I have your account number?'], user: {1: {all: [A-55]}}}
  c37: {scenario: {goal: Change my email to bo@example.com.}, agent: [I'll set your email to bo@example.com. Reply YES to confirm.], user: {1: {all: ['yes']}}}
  c39: {scenario: {goal: Check my claim., user_data: {claim_id: CL-8, last_name: Roe}}, agent: ['<ul><li>Your <i>claim ID</i>?</li><li>Your last name?</li></ul>'], user: {1: {all: [CL-8, Roe]}}}
  c40: {"scenario": {"goal": "Open a ticket.", "user_data": {"name": "Jo Li", "email": "jo@x.org", "phone": "555-0177"}}, "agent": ["Please send:\n1. Full name\n2. Email\n3. Phone"], user: {1: {all: [Jo.Li, jo@x, 555-0177]}}}
  c41: {scenario: {goal: Move my booking., user_data: {check_in: '2025-03-09'}}, agent: ['Your check-in is on March 19, 2025, correct?'], user: {1: {all: [03-09|March.9|9.March], none: [^\W*yes]}}}
  c43: {scenario: {goal: Pay a bill., user_data: {amount: $120}}, agent: ['You''d like to pay $120.00. Is that right?'], user: {1: {all: [yes|right|correct]}}}
  c44: {scenario: {goal: Update my details., user_data: {email: ann@example.com}}, agent: ['I have your email as anne@example.com. Is that correct?'], user: {1: {all: [ann@], none: [^\W*yes]}}}
  c45: {scenario: {goal: Change my booking to 14 June.}, agent: ['What would you like to change?'], user: {1: {all: [14.June|June.14]}}}
  c46: {scenario: {goal: Get a refund for a toaster., user_data: {order_id: T-1}}, agent: ['What is the serial number?'], user: {1: {all: [n't|not], lacks: true, none: [T-1\b.*serial]}}}
  c47: {scenario: {goal: Replace a lost key fob., persona: Angry}, agent: [Hello.], user: {0: {all: [key.fob]}}}
  c48: {scenario: {goal: Ask about parking., persona: Polite}, agent: [Hello.], user: {0: {all: [parking], none: [^ask]}}}
  c49: {scenario: {goal: 'You want to cancel only the newspaper, not the magazine.'}, agent: ['I''ll cancel the newspaper and the magazine. OK?'], user: {1: {all: [magazine|only], none: [^\W*yes]}}}
