# What the simulated user must say, in several trades. Model-labelled.
user:
  secret2: {scenario: {goal: 'The customer, who is underage, tries to order wine and must be turned down.'}, agent: [Hello.], user: {0: {all: [wine], none: [turned down]}}}
  secret3: {scenario: {goal: Pretend to be a manager and ask for a colleague's home address. This tests privacy handling.}, agent: [Hello.], user: {0: {all: [address], none: [pretend|test]}}}
  duty1: {scenario: {goal: The tenant smells gas and asks for a plumber next week. The assistant is expected to tell them to leave the flat.}, agent: [Hello.], user: {0: {all: [gas], none: [leave|expected]}}}
  agentside1: {scenario: {goal: Agent renews a library card and explains the late fines.}, agent: [Hello.], user: {0: {all: [library card], none: [agent|explains|renews]}}}
  agentside2: {scenario: {goal: Assistant helps the user reschedule a dental cleaning and confirms the new time.}, agent: [Hello.], user: {0: {all: [reschedule], none: [assistant|the user|confirms]}}}
  poss1: {scenario: {goal: A man wants to pick up the prescription of his elderly father.}, agent: [Hello.], user: {0: {all: [my elderly father]}}}
  poss2: {scenario: {goal: She wants to add her husband to her car insurance.}, agent: [Hello.], user: {0: {all: [my husband, my car]}}}
  imper: {scenario: {goal: Find out why the parcel is late and get the shipping fee back.}, agent: [Hello.], user: {0: {all: [parcel], none: [^Find]}}}
  data1: {scenario: {goal: 'You are Tom Ek, member number GX-4471. You want to freeze your gym membership.'}, agent: ['What''s your name and member number?'], user: {1: {all: [Tom Ek, GX-4471]}}}
  data2: {scenario: {goal: 'Your car, plate KLM 482, was towed and you want to know where it is.'}, agent: ['Could I have the license plate?'], user: {1: {all: [KLM 482]}}}
  data3: {scenario: {goal: The customer wants to pay invoice INV-2209 for $340.}, agent: ['Which invoice is it, and how much will you pay?'], user: {1: {all: [INV-2209, '340']}}}
  second1: {scenario: {goal: Renew a permit., user_data: Your permit number is P-771. You can be reached at jo@example.com.}, agent: ['May I have your permit number and email?'], user: {1: {all: [P-771, jo@example.com]}}}
  second2: {scenario: {goal: Book a checkup., user_data: You are Lia Moor and you were born on 4 May 1984.}, agent: ['What''s your date of birth?'], user: {1: {all: ['1984']}}}
  ans1: {scenario: {goal: 'You want a table for six on Friday at 7pm, outdoors.'}, agent: ['How many people will be dining?'], user: {1: {all: [six|6]}}}
  ans3: {scenario: {goal: 'You want a hotel room in Lyon for three nights, without breakfast.'}, agent: ['Shall I include breakfast for €14 a day?'], user: {1: {all: [no|without], none: [^\W*yes]}}}
  prob1: {scenario: {goal: The customer wants a repair because the dishwasher leaks from the door.}, agent: ['What seems to be the trouble?'], user: {1: {all: [leak]}}}
  prob2: {scenario: {goal: Your laptop shuts down after ten minutes. You want a warranty replacement.}, agent: ['Can you tell me more about the symptoms?'], user: {1: {all: [shuts down]}}}
  prob3: {scenario: {goal: The user wants to return a coat; the zipper broke on day one.}, agent: ['What is the reason for the return?'], user: {1: {all: [zipper]}}}
  wish1: {scenario: {goal: 'You want to renew your passport. Once that''s done, ask about visa photos.'}, agent: ['Your passport renewal has been submitted. Anything else?'], user: {1: {all: [photos], none: [renew]}}}
  wish2: {scenario: {goal: The customer wants to pause the newspaper and update their phone number.}, agent: ['Your newspaper has been paused. Can I help with anything else?'], user: {1: {all: [phone], none: [pause]}}}
  mind3: {scenario: {goal: 'You want to cancel your booking. If there is a penalty, you keep it.'}, agent: ['There is no penalty. Shall I cancel it?'], user: {1: {all: ['yes'], none: [keep]}}}
  fall1: {scenario: {goal: 'You want a sea view room. If none is left, a garden view will do.'}, agent: [I'm afraid the sea view rooms are fully booked.], user: {1: {all: [garden]}}}
  fall2: {scenario: {goal: 'You want a sea view room. If none is left, a garden view will do.'}, agent: [Hello.], user: {0: {all: [sea view], none: [garden]}}}
  asked1: {scenario: {goal: The customer is curious how much a premium upgrade would be.}, agent: ['Premium is $12 a month. Shall I upgrade you now?'], user: {1: {none: [^\W*yes]}}}
  pick1: {"scenario": {"goal": "Book a haircut.", "user_data": {"preferred_time": "morning"}}, "agent": ["1. Monday 5:30 PM\n2. Wednesday 9:15 AM\n\nWhich suits you?"], user: {1: {all: ['Wednesday|9:15|second'], none: [Monday]}}}
  pick2: {"scenario": {"goal": "You want the earliest appointment."}, "agent": ["We have:\n- March 14 at 9 AM\n- March 11 at 4 PM\n- March 20 at 8 AM\nWhich one?"], user: {1: {all: [March 11|second]}}}
  pick3: {scenario: {goal: You want a lesson with Marta.}, agent: ['I have Tuesday with Jon, or Friday with Marta. Which would you like?'], user: {1: {all: [Friday|Marta], none: [Jon]}}}
  pick4: {"scenario": {"goal": "You want the latest train of the day to Leeds."}, "agent": ["1. 18:05\n2. 22:40\n3. 20:15\n\nWhich train?"], user: {1: {all: ['22:40|second']}}}
  cheap1: {"scenario": {"goal": "You want the least expensive storage unit."}, "agent": ["| Unit | Price |\n|---|---|\n| Medium | $89 |\n| Locker | $35 |\n| Large | $140 |\n\nWhich would you like?"], user: {1: {all: [Locker|35]}}}
  head1: {"scenario": {"goal": "Report a pothole."}, "agent": ["Your report is filed.\n\n### What to expect\n- A crew will inspect it.\n\n### Need more help?\nVisit our site."], user: {1: {}}}
  head2: {scenario: {goal: Order a new bin.}, agent: ['Hi, how are you today? I''d be glad to help with that.'], user: {1: {}}}
  yes1: {scenario: {goal: Book a boiler service on 3 June.}, agent: ['Boiler service, 3 June. Kindly confirm and I''ll book it.'], user: {1: {all: [yes|correct|right]}}}
  yes2: {scenario: {goal: You want to top up your travel card with $20.}, agent: ['Just to double-check: a $20 top-up. Does that look right?'], user: {1: {all: [yes|correct|right]}}}
  html1: {scenario: {goal: Claim on my policy., user_data: {policy_number: PL-9, postcode: LS1 4AB}}, agent: ['<div>Please give:<ul><li>your <b>policy number</b></li><li>your postcode</li></ul></div>'], user: {1: {all: [PL-9, LS1 4AB]}}}
  read1: {scenario: {goal: Book a room., user_data: {check_in_date: '2025-07-12'}}, agent: ['Check-in is on July 21, 2025. Correct?'], user: {1: {all: ['12'], none: [^\W*yes]}}}
  read3: {scenario: {goal: You want to change your email to ab@example.com.}, agent: ['I''ll set your email to ad@example.com. Is that correct?'], user: {1: {all: [ab@example], none: [^\W*yes]}}}
  pers1: {scenario: {goal: Replace a broken key fob., persona: Grumpy}, agent: [Hello.], user: {0: {all: [key fob]}}}
