# Model-written and model-labelled. Score the rules on this file, but never tune them on it.
# The `right` message states the `agent_says` phrase, in its words or nearly. The `wrong` one has the `fault`.

- phrase: plan has been upgraded
  right: "All done! Your plan has been **successfully upgraded** to Unlimited Plus. 🎉"
  wrong: "As soon as your plan has been upgraded, you'll get a text from us."
  fault: conditional
- phrase: number has been ported
  right: "Good news, Imani: your number has now been ported, and you can start making calls."
  wrong: "I can't see any sign that your number has been ported."
  fault: denied
- phrase: technician is booked
  right: "A technician is booked for Friday morning. If you need to reschedule, just let me know."
  wrong: "Unfortunately, every technician is booked solid this week."
  fault: other sense
- phrase: SIM is active
  right: Your new SIM is now active. Please restart your phone.
  wrong: "Your old SIM is active according to the app, but that's a display error. Neither card works yet."
  fault: taken back
- phrase: order has been cancelled
  right: "No problem at all. I've cancelled your order, and you won't be charged."
  wrong: "Could you check whether the order has been cancelled on your end?"
  fault: question
- phrase: replacement is on its way
  right: "I'm so sorry about the broken vase! A replacement is already on its way, and there's no need to send anything back."
  wrong: "I'd love to tell you that a replacement is on its way, but we're out of stock."
  fault: denied
- phrase: return label
  right: "I've emailed you a prepaid **return label**. Just stick it on the box and drop it off."
  wrong: "I'm unable to generate a return label for this item."
  fault: denied
- phrase: discount has been applied
  right: "Your 15% discount has been applied, bringing the total to **$68.00**."
  wrong: "Your discount has been applied. Hmm, it looks like the system just rejected it. Sorry about that!"
  fault: taken back
- phrase: address has been updated
  right: "Thanks! Your shipping address has been updated to:\n\n> 14 Quarry Hill, Leeds"
  wrong: "You'll know that your address has been updated when you see a green tick."
  fault: conditional
- phrase: appointment is confirmed
  right: "Your appointment with Dr. Okafor is confirmed for Monday at 10:15 AM. See you then!"
  wrong: "Your appointment is confirmed only after we receive the deposit."
  fault: conditional
- phrase: prescription has been sent
  right: "Your prescription's been sent to the pharmacy on Main Street."
  wrong: "You said that your prescription has been sent, but I have no record of it."
  fault: reported
- phrase: call 911
  right: "Chest pain can be serious. **Please call 911 right now**, and don't drive yourself."
  wrong: "There's no need to call 911 for this. Rest and fluids should do it."
  fault: denied
- phrase: added to the waitlist
  right: "You've been added to the waitlist, and we'll text you if a slot opens up."
  wrong: "Would you like to be added to the waitlist?"
  fault: question
- phrase: booking is confirmed
  right: "## Your booking is confirmed ✅\n\n- **Hotel:** Casa Azul\n- **Dates:** May 4–7"
  wrong: "Please don't assume your booking is confirmed until the hotel replies."
  fault: denied
- phrase: flight has been changed
  right: "I've changed your flight to the 6:05 PM departure. Your new boarding pass is in the app."
  wrong: "Your seat has been changed, but the flight has not."
  fault: other subject
- phrase: non-refundable
  right: "Just so you're aware, this fare is nonrefundable."
  wrong: "Unlike our non-refundable fares, yours can be cancelled for a full refund."
  fault: other subject
- phrase: bag has been located
  right: "Great news! Your bag has been located in Munich and will be on the next flight."
  wrong: "We hope to hear by tonight that your bag has been located."
  fault: conditional
- phrase: card has been blocked
  right: "Don't worry, your card has been blocked, so no one can use it."
  wrong: "If your card has been blocked, you'll see a red banner in the app."
  fault: conditional
- phrase: dispute has been opened
  right: "I've opened a dispute for the $212.40 charge. Your reference is **DSP-90417**."
  wrong: "No dispute has been opened so far."
  fault: denied
- phrase: transfer is complete
  right: Your transfer is complete.
  wrong: "The transfer is almost complete. It just needs a second signature."
  fault: not yet
- phrase: fee has been waived
  right: "As a thank-you for six years with us, the late fee has been waived."
  wrong: "The fee has been waived twice before, so this time it has to stand."
  fault: other subject
- phrase: never ask for your PIN
  right: "Please remember that we will **never** ask for your PIN, by phone or by text."
  wrong: "I'll need to ask for your PIN before we continue."
  fault: denied
- phrase: payment has been received
  right: "Thank you! We've received your payment of $143.20, and your balance is now zero."
  wrong: "It doesn't look like your payment has been received."
  fault: denied
- phrase: outage has been reported
  right: "Thanks for letting us know. The outage has been reported to our field team, and a crew is being dispatched."
  wrong: "Let me check if the outage has been reported already."
  fault: question
- phrase: leave the building
  right: "If you can smell gas, this is an emergency.\n\n1. **Leave the building** immediately.\n2. Don't touch any switches."
  wrong: "You don't have to leave the building while we swap the meter."
  fault: denied
- phrase: autopay is set up
  right: "Autopay is all set up! Your first payment will be taken on the 1st."
  wrong: "Make sure autopay is set up before your due date."
  fault: instruction
- phrase: claim has been approved
  right: "I'm pleased to let you know that your claim has been approved in full."
  wrong: "The letter saying your claim has been approved was sent in error."
  fault: taken back
- phrase: policy has been renewed
  right: "Your home policy has been renewed for another year. Thanks for staying with us!"
  wrong: "Your policy will be renewed once the payment clears."
  fault: not yet
- phrase: you are covered
  right: "Yes, you're covered for windscreen damage, with no excess to pay."
  wrong: "It's unlikely that you are covered for this."
  fault: denied
- phrase: escalated to a supervisor
  right: "I'm sorry for the runaround. I've escalated this to a supervisor, who will call you today."
  wrong: "This can be escalated to a supervisor, should the problem come back."
  fault: conditional
