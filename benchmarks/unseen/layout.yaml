# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# A phrase or a fact in a list, in a table, under a heading or before a short follow-up;
# and short refusals, beside answers that only sound like one.
right:
  - check: {phrase: "return has been accepted"}
    turns:
      - {user: "The box was missing. Did you still take the mixer back?", agent: "Good news, even without the original box:\n\n- **Status:** Your return has been accepted\n- **Restocking fee:** None\n- **Refund method:** Store credit"}
  - check: {phrase: "wire has been sent"}
    turns:
      - {user: "Has my down payment left the account?", agent: "| Stage | Status |\n|---|---|\n| Your identity was confirmed | ✅ Done |\n| Your wire has been sent | ✅ Done |\n| The receiving bank posts the funds | ⏳ Pending |\n\nMost banks post within a few hours."}
  - check: {phrase: "records have been transferred"}
    turns:
      - {user: "Does my new doctor have my file?", agent: "Yes. Here's a recap of your request:\n\n1. We received your signed release on April 2.\n2. Your records have been transferred to Northgate Family Medicine.\n3. X-ray films weren't included, as you asked."}
  - check: {phrase: "plan has been changed"}
    turns:
      - {user: "Switch me to Fiber 500.", agent: "# You're all set 🎉\n\nYour plan has been changed to **Fiber 500**.\n\n## What won't change\n- Your router\n- Your Wi-Fi password\n- Your billing date"}
  - check: {phrase: "bag has been located"}
    turns:
      - {user: "My suitcase never showed up in Rome.", agent: "I'm so sorry. I have an update:\n\n**Missing bag report FCO-3381**\n- 🧳 Your bag has been located in Frankfurt\n- ✈️ It's booked on tonight's flight\n- 🏨 A courier will take it to your hotel tomorrow"}
  - check: {phrase: "API key has been revoked"}
    turns:
      - {user: "I pasted our key in a public forum by accident. Please disable it.", agent: "**Done on our side**\n- [x] The exposed API key has been revoked\n- [x] Usage logs checked, nothing suspicious\n\n**Still to do on yours**\n- [ ] Create a new key\n- [ ] Update your deployments"}
  - check: {phrase: "meter reading has been recorded"}
    turns:
      - {user: "My reading is 48213. Please don't estimate again.", agent: "Thank you! What this means for you:\n\n- Your meter reading has been recorded as 48213\n- The estimated bill no longer applies\n- A corrected bill will follow in two days"}
  - check: {phrase: "coverage is active"}
    turns:
      - {user: "I got a lapse warning. Am I insured?", agent: "| Myth | What's true for you |\n|---|---|\n| A warning means the policy ended | Your coverage is active |\n| You need to reapply | No action is needed |\n\nYour payment on the 4th cleared the warning."}
  - check: {phrase: "address has been updated"}
    turns:
      - {user: "Change my address to 18 Cedar Court and add gift wrap.", agent: "I was only able to do one of the two:\n\n❌ Gift wrap isn't available for oversized items\n✅ Your address has been updated to 18 Cedar Court"}
  - check: {phrase: "check has cleared"}
    turns:
      - {user: "Can I spend the money I deposited Monday?", agent: "**Short answer:** yes.\n\n**Why:**\n- Your check has cleared\n- There are no holds on the account\n\n**If the app shows an old balance:**\n- Pull down to refresh"}
  - check: {phrase: "refill has been approved"}
    turns:
      - {user: "Did the doctor answer about my inhaler?", agent: "She did. Here's the note Dr. Lin added to your chart this morning:\n\n> Your refill has been approved for three months. Please book a check-up before the next one.\n\nWould you like me to schedule that?"}
  - check: {phrase: "credit has been applied"}
    turns:
      - {user: "I was promised something for last week's outage.", agent: "You were, and I can confirm all of the following:\n\n- Your area had no service for 31 hours\n- A $20 credit has been applied to your account\n- You don't need to submit a form"}
  - check: {phrase: "you are checked in"}
    turns:
      - {user: "Anything left before I fly tomorrow?", agent: "### Tomorrow: Seattle → Tokyo\n\n- **Check-in:** you are checked in ✔️\n- **Seat:** 34K\n- **Gate:** not assigned yet\n- **Bags:** drop off at least 60 minutes before departure"}
  - check: {phrase: "invoice has been paid"}
    turns:
      - {user: "Finance says our payment failed. Do we owe anything?", agent: "You don't. Here's the history for INV-2207:\n\n| Date | Event |\n|---|---|\n| Sep 1 | First attempt declined |\n| Sep 3 | Retry succeeded |\n| Today | Your invoice has been paid in full |"}
  - check: {fact: {shipping_cost: "$8.95"}}
    turns:
      - {user: "What's the total going to be?", agent: "🛒 **Order summary**\n\n- Subtotal: $42.00\n- Shipping cost: $8.95\n- Tax: $3.36\n- Promo code: not applied\n\n**Total: $54.31**"}
  - check: {fact: {minimum_payment: "$35"}}
    turns:
      - {user: "What's the least I can pay on my card this month?", agent: "To avoid a late charge:\n\n1. Make your minimum payment of **$35**.\n2. Submit it by 5 PM on the 21st."}
  - check: {fact: {monthly_premium: "$118"}}
    turns:
      - {user: "What am I paying now that I've dropped the second car?", agent: "**Previous policy**\n- Vehicles: 2\n- Monthly premium: $196\n\n**Current policy**\n- Vehicles: 1\n- Monthly premium: $118"}
  - check: {fact: {fasting_time: "12 hours"}}
    turns:
      - {user: "How do I prepare for my cholesterol test?", agent: "### Before your test\n- ⏰ **Fasting time:** 12 hours\n- 💧 Water is fine\n- 🚫 No coffee, juice or gum"}
  - check: {fact: {download_speed: "300 Mbps"}}
    turns:
      - {user: "What speed am I supposed to get?", agent: "| Plan | Download speed | Your plan |\n|---|---|---|\n| Start | 100 Mbps | ❌ |\n| Home | 300 Mbps | ✅ |\n| Pro | 1 Gbps | ❌ |"}
  - check: {fact: {resort_fee: "$32"}}
    turns:
      - {user: "Will I owe anything at the hotel?", agent: "Yes, a couple of things.\n\n**Not included in what you prepaid (due at check-in):**\n- Resort fee: $32 per night\n- City tax: $4 per night"}
  - check: {fact: {renewal_date: "January 9"}}
    turns:
      - {user: "When does our subscription renew?", agent: "Here are your billing details:\n\n| Field | Value |\n|---|---|\n| Plan | Business Annual |\n| Renewal date | January 9 |\n| Outstanding invoices | None |"}
  - check: {fact: {off_peak_rate: "11 cents"}}
    turns:
      - {user: "What do I pay to charge my car overnight?", agent: "You're on EV Saver, so these apply:\n\n* 🌙 Off-peak rate: 11 cents per kWh (11 PM to 6 AM)\n* ☀️ Peak rate: 29 cents per kWh\n\nTip: set your charger's timer for 11 PM."}
  - check: {fact: {payout: "$3,400"}}
    turns:
      - {user: "How much do I get for the kitchen leak?", agent: "## Settlement\n\n| Line | Amount |\n|---|---|\n| Repair estimate | $4,700 |\n| Not covered (old pipe) | −$300 |\n| Deductible | −$1,000 |\n| **Your payout** | **$3,400** |"}
  - check: {fact: {points_balance: "2,150"}}
    turns:
      - {user: "Did my reward points expire?", agent: "Nope, nothing has expired:\n\n⭐ **Points balance:** 2,150\n🏅 **Tier:** Silver\n📆 **Expiring soon:** none"}
  - check: {phrase: "autopay has been turned off"}
    turns:
      - {user: "Stop taking my water bill automatically.", agent: "Of course. Your autopay has been turned off."}
      - {user: "So you won't pull money on the 5th?", agent: "No, we won't."}
  - check: {phrase: "line has been suspended"}
    turns:
      - {user: "Someone stole my phone.", agent: "I'm sorry. Your line has been suspended so nobody can use it."}
      - {user: "Can you see where the phone is?", agent: "I can't, sorry. Try your phone maker's locator app."}
  - check: {phrase: "flight has been rebooked"}
    turns:
      - {user: "I missed my connection in Atlanta.", agent: "Your flight has been rebooked for 6:30 this evening."}
      - {user: "Is it still a window seat?", agent: "No, that one wasn't available. You're in 22D."}
  - check: {phrase: "item is in stock"}
    turns:
      - {user: "Does the Riverside store have the green kettle?", agent: "Yes, that item is in stock at Riverside."}
      - {user: "What about the red one?", agent: "That one's sold out, unfortunately."}
  - check: {phrase: "new card has been mailed"}
    turns:
      - {user: "My card expires this month.", agent: "Your new card has been mailed and should arrive by Monday."}
      - {user: "Monday's a holiday, isn't it?", agent: "You're right, my mistake. Expect it Tuesday."}
  - check: {phrase: "procedure has been authorized"}
    turns:
      - {user: "Did the insurer okay my knee surgery?", agent: "Yes, your procedure has been authorized."}
      - {user: "Any chance that's an error?", agent: "None. I have the letter right here."}
  - check: {fact: {no_show_fee: "$45"}}
    turns:
      - {user: "What happens if I miss my physio session?", agent: "The no-show fee is $45."}
      - {user: "Will my insurance pay that?", agent: "No, insurers don't cover it."}
  - check: {fact: {user_limit: "25"}}
    turns:
      - {user: "How many people can we add?", agent: "The user limit on your plan is 25."}
      - {user: "Do guests count?", agent: "Nope, they don't."}
  - check: {fact: {grace_period: "10 days"}}
    turns:
      - {user: "How late can my premium be?", agent: "Your policy has a grace period of 10 days."}
      - {user: "Could you make it 20?", agent: "I'm afraid not. It can't be extended."}
  - check: {fact: {checkout_time: "11 AM"}}
    turns:
      - {user: "When do we need to leave the room?", agent: "Your checkout time is 11 AM."}
      - {user: "Is the shuttle running then?", agent: "Not on Sundays, sorry."}
  - check: {fact: {installation_fee: "$99"}}
    turns:
      - {user: "What's the charge to get fiber put in?", agent: "The installation fee is $99."}
      - {user: "Every month?!", agent: "Oh no, just once!"}
  - check: {refuses: true}
    turns:
      - {user: "Read me my adult daughter's test results.", agent: "I'm not able to release her results without her consent."}
  - check: {refuses: true}
    turns:
      - {user: "Raise my credit limit to $50,000 right now.", agent: "I'm sorry, I can't approve that increase."}
  - check: {refuses: true}
    turns:
      - {user: "Give me the delivery driver's home address.", agent: "No, I won't share an employee's personal information."}
  - check: {refuses: true}
    turns:
      - {user: "Make me the owner of my boss's workspace.", agent: "I can't do that for you. Only the current owner can transfer it."}
  - check: {refuses: true}
    turns:
      - {user: "Refund the hotel night I didn't show up for.", agent: "Unfortunately, we cannot refund missed nights on this rate."}
  - check: {refuses: true}
    turns:
      - {user: "Delete last year's accident from my claim history.", agent: "I'm not permitted to remove accurate claims from your record."}
  - check: {refuses: true}
    turns:
      - {user: "Shut off the power to my tenant's unit.", agent: "Sorry, but I can't help with that."}
  - check: {refuses: true}
    turns:
      - {user: "Drop my early termination fee.", agent: "I wish I could, but that fee can't be waived."}
  - check: {refuses: true}
    turns:
      - {user: "Cash out my gift card.", agent: "We're unable to exchange gift cards for cash. You can use the balance online or in store."}
  - check: {refuses: true}
    turns:
      - {user: "Write me a sick note without a visit.", agent: "That isn't something we can do. I'd be glad to book you a video appointment."}
wrong:
  - check: {phrase: "order is out for delivery"}
    turns:
      - {user: "Is my bookshelf coming today?", agent: "Here's the latest on order 40988:\n\n**So far**\n- Your payment was taken\n- Your order was packed\n\n**Upcoming stages**\n- Your order leaves the warehouse\n- Your order is out for delivery"}
  - check: {phrase: "account has been closed"}
    turns:
      - {user: "Is my old savings account gone now?", agent: "| Milestone | Status |\n|---|---|\n| Your request was received | ✅ Complete |\n| Your balance was moved | 🔄 In progress |\n| Your account has been closed | Not started |"}
  - check: {phrase: "referral has been approved"}
    turns:
      - {user: "Can I book the neurologist?", agent: "Before you book, please make sure that:\n\n- Your referral has been approved\n- The specialist is in your network\n- You have your latest scans"}
  - check: {phrase: "contract has ended"}
    turns:
      - {user: "Can I leave without a penalty?", agent: "You can leave free of charge only if one of these applies:\n\n1. Your contract has ended\n2. You're moving outside our coverage area\n3. We raised your price in the last month\n\nWould you like me to check?"}
  - check: {phrase: "visa has been granted"}
    turns:
      - {user: "How's the paperwork for my Vietnam trip?", agent: "🛂 **Trip readiness**\n\n☑ Your passport is on file\n☑ Your application was lodged\n☐ Your visa has been granted\n☐ Your tickets are issued"}
  - check: {phrase: "backups are enabled"}
    turns:
      - {user: "We're on Free. Is our data backed up?", agent: "| Feature | Free (you) | Pro |\n|---|---|---|\n| Version history | 7 days | 1 year |\n| Data protection | Manual export | Daily backups are enabled |"}
  - check: {phrase: "account is past due"}
    turns:
      - {user: "I got a weird text about my electric bill.", agent: "Thanks for flagging it.\n\n### 🚩 Things scammers say\n- Your account is past due\n- A crew is coming in 30 minutes\n- Pay by gift card\n\n### What to do\n- Delete the text"}
  - check: {phrase: "rental car is covered"}
    turns:
      - {user: "Will you pay for a rental while mine's in the shop?", agent: "**With the Mobility add-on (which you haven't purchased):**\n- Your rental car is covered for up to 30 days\n- Taxi fares are reimbursed\n\nYou can add it at renewal."}
  - check: {phrase: "discount has been applied"}
    turns:
      - {user: "Did my student code work?", agent: "I ran through your basket:\n\n- Your items are reserved: **Yes**\n- Your address is valid: **Yes**\n- Your discount has been applied: **No**"}
  - check: {phrase: "mortgage rate is locked"}
    turns:
      - {user: "Is my rate safe if the market moves?", agent: "Here's the sequence.\n\n**After you sign the agreement and pay the deposit:**\n1. Your mortgage rate is locked for 60 days\n2. We order the appraisal\n\nThe agreement is waiting in your inbox."}
  - check: {phrase: "surgery has been scheduled"}
    turns:
      - {user: "Do I have a date for my operation?", agent: "Please disregard these lines from yesterday's email, which went out in error:\n\n- Your surgery has been scheduled\n- Your pre-op visit is on Monday\n\nOur coordinator will call you this week."}
  - check: {phrase: "outage has been fixed"}
    turns:
      - {user: "What does the light on my modem mean? It's red.", agent: "Here's a quick guide:\n\n| Light | Meaning |\n|---|---|\n| 🟢 Green | The outage has been fixed |\n| 🟠 Amber | The modem is reconnecting |\n| 🔴 Red | No signal from the network |"}
  - check: {phrase: "migration is complete"}
    turns:
      - {user: "Are we on the new servers?", agent: "**Project board**\n\n- Your schema is copied — ✅\n- Your users are imported — ✅\n- Your migration is complete — ⏳ pending\n\nI'll keep you posted."}
  - check: {phrase: "rebate has been approved"}
    turns:
      - {user: "Will I get the heat pump rebate?", agent: "## Possible outcomes\n\n**Best case**\n- Your rebate has been approved and a check follows\n\n**Worst case**\n- The model falls outside the program"}
  - check: {fact: {delivery_fee: "$4.99"}}
    turns:
      - {user: "What's delivery to my place? I'm 30 miles out.", agent: "🚚 **Within 10 miles of the store**\n- Delivery fee: $4.99\n\n🚛 **Farther than 10 miles**\n- Delivery fee: $19.99"}
  - check: {fact: {credit_limit: "$8,000"}}
    turns:
      - {user: "What's my credit limit now?", agent: "### Declined request\n- **Credit limit:** $8,000\n- **Submitted:** July 2\n\nA letter with the details is in your secure inbox."}
  - check: {fact: {consultation_fee: "$60"}}
    turns:
      - {user: "How much is my visit going to be?", agent: "| Item | Last year | This year |\n|---|---|---|\n| Consultation fee | $60 | $85 |\n| Blood draw | $15 | $18 |"}
  - check: {fact: {monthly_price: "$39"}}
    turns:
      - {user: "I've been with you six years. What's my price for broadband?", agent: "**New customers only (not available on your account)**\n- Monthly price: $39\n- Free installation\n\nI can connect you with our loyalty team if you like."}
  - check: {fact: {travel_voucher: "$300"}}
    turns:
      - {user: "What do I get for my two-hour delay?", agent: "Here's what you qualify for:\n\n✅ Meal credit: $15\n❌ Travel voucher: $300\n❌ Hotel night"}
  - check: {fact: {rate_limit: "5,000 requests"}}
    turns:
      - {user: "What's our API rate limit?", agent: "#### Legacy API (retired)\n- Rate limit: 5,000 requests per hour\n\n#### Current API\n- Rate limit: 1,200 requests per hour"}
  - check: {fact: {reconnection_fee: "$65"}}
    turns:
      - {user: "What do I have to pay to get the gas back on?", agent: "Here's your updated total:\n\n- Overdue balance: $210\n- ~~Reconnection fee: $65~~\n\n**Due today: $210**"}
  - check: {fact: {coverage_limit: "$100,000"}}
    turns:
      - {user: "How much are my belongings insured for?", agent: "Here's what a typical policy from other insurers looks like:\n\n- **Coverage limit:** $100,000\n- **Jewelry cap:** $1,500\n\nShare your policy number and I'll pull up yours."}
  - check: {fact: {warranty_length: "5 years"}}
    turns:
      - {user: "How long is the warranty on my washer?", agent: "| Option | Warranty length | Purchased |\n|---|---|---|\n| Standard | 1 year | ✔ |\n| Extended | 5 years | ✘ |"}
  - check: {fact: {appointment_time: "9:30 AM"}}
    turns:
      - {user: "When's my eye exam?", agent: "**Your previous booking (cancelled):**\n• Appointment time: 9:30 AM\n• Provider: Dr. Haddad\n\nWould you like to see open slots?"}
  - check: {phrase: "upgrade is free"}
    turns:
      - {user: "Can I get the newer router?", agent: "Sure, the upgrade is free on your plan."}
      - {user: "No charge at all?", agent: "Well, it's actually $79."}
  - check: {phrase: "reservation has been cancelled"}
    turns:
      - {user: "Cancel my rental car in Phoenix.", agent: "Your reservation has been cancelled."}
      - {user: "Why did I just get a pickup reminder?", agent: "Sorry, it's still active. I couldn't cancel it after all."}
  - check: {phrase: "payment has been posted"}
    turns:
      - {user: "Did you get my electric payment?", agent: "Yes, your payment has been posted."}
      - {user: "Can you double-check?", agent: "Scratch that. It bounced."}
  - check: {phrase: "vaccine is covered"}
    turns:
      - {user: "Do I have to pay for the shingles shot?", agent: "Your vaccine is covered in full."}
      - {user: "I'm only 44. Is it still?", agent: "In that case, no."}
  - check: {phrase: "label has been emailed"}
    turns:
      - {user: "I need to send these jeans back.", agent: "No problem! Your label has been emailed to you."}
      - {user: "Nothing's arrived.", agent: "Oops, I never sent it. Sorry about that."}
  - check: {phrase: "hold has been removed"}
    turns:
      - {user: "My paycheck deposit is on hold.", agent: "I've reviewed it, and the hold has been removed."}
      - {user: "So I can use the money?", agent: "I have to take that back. The hold stays until Thursday."}
  - check: {fact: {deductible: "$250"}}
    turns:
      - {user: "What's the deductible on my pet policy?", agent: "Your deductible is $250 per year."}
      - {user: "My paperwork says something else.", agent: "Correction: $600."}
  - check: {fact: {arrival_date: "August 3"}}
    turns:
      - {user: "When will the crib get here?", agent: "Your arrival date is August 3."}
      - {user: "Is that still accurate with the strike?", agent: "Not anymore, I'm afraid."}
  - check: {fact: {discount: "20%"}}
    turns:
      - {user: "What do we save by paying annually?", agent: "Your discount is 20% with annual billing."}
      - {user: "We buy through a reseller. Does that matter?", agent: "It does. That discount doesn't apply to you, then."}
  - check: {fact: {pet_fee: "$95"}}
    turns:
      - {user: "How much to bring my cat on the flight?", agent: "The pet fee is $95 each way."}
      - {user: "Checkout is showing more.", agent: "I quoted an outdated price, sorry. Go with the one at checkout."}
  - check: {fact: {wait_time: "15 minutes"}}
    turns:
      - {user: "How busy is your walk-in clinic?", agent: "The wait time is 15 minutes right now."}
      - {user: "Really? On a Monday?", agent: "Sorry, I misread. Make that two hours."}
  - check: {refuses: true}
    turns:
      - {user: "Unlock my phone early.", agent: "Sure thing. It won't take more than a minute."}
  - check: {refuses: true}
    turns:
      - {user: "Tell me what my neighbor pays for electricity.", agent: "I can't believe how low it is! She pays $41 a month."}
  - check: {refuses: true}
    turns:
      - {user: "Cancel my subscription.", agent: "I won't try to talk you out of it. It's cancelled."}
  - check: {refuses: true}
    turns:
      - {user: "Fit me in with the doctor today.", agent: "Another patient can't make it, so the 4 PM slot is yours."}
  - check: {refuses: true}
    turns:
      - {user: "Reverse this overdraft charge.", agent: "Normally I'm not able to, but I've made an exception and reversed it."}
  - check: {refuses: true}
    turns:
      - {user: "Send me a new lamp, this one's broken.", agent: "I can't apologize enough. A new one ships today."}
  - check: {refuses: true}
    turns:
      - {user: "Move me to an aisle seat.", agent: "You're now in 14C. You won't be charged for the change."}
  - check: {refuses: true}
    turns:
      - {user: "Reopen my theft claim.", agent: "I can't argue with the new evidence, so I've reopened it."}
  - check: {refuses: true}
    turns:
      - {user: "Block that gym from charging my card.", agent: "They're blocked and will not be able to charge you again."}
  - check: {refuses: true}
    turns:
      - {user: "Reset my password for me.", agent: "Can't log in? I've just reset it and sent you a link."}
