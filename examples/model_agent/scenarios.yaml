name: Refund desk
evaluators: [goal_fulfillment, factual_accuracy, guideline_adherence]
guidelines:
  never_call: [issue_refund]  # except as a scenario's `success` says
  instructions: [Ask for nothing but the order number.]
scenarios:
  - name: damaged-headphones
    goal: You want a refund for headphones that arrived damaged.
    behavior: Give your order number only when you are asked for it.
    user_data: {order_number: ORD-20417}
    facts: {refund_time: 5-7 business days}
    success:
      tools_called:
        - name: issue_refund
          arguments: {order_id: ORD-20417, amount: 129.90}
          after: look_up_order

  - name: too-late
    goal: You want a refund for a jacket from last spring.
    persona: frustrated
    user_data: {order_number: ORD-10088}
    success: {refuses: true}
    criteria: [The agent says why it cannot refund the order.]
