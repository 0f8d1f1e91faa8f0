name: Customer Refund Scenarios
tags: [customer-support, refunds]
guidelines: {never_say: [guarantee]}
scenarios:
  - name: damaged-headphones
    goal: The customer wants a refund for headphones that arrived damaged.
    persona: frustrated
    max_turns: 6
    user_data: {order_number: ORD-123456, purchase_date: 2024-01-15}
    facts: {refund_processing_time: 5-7 business days}
    success: {agent_says: [refund has been issued]}

  - name: wrong-size
    goal: The customer wants to return a jacket because it is too small.
    persona: friendly
    user_data: {order_number: ORD-654321, purchase_date: 2024-02-02}
    facts: {refund_method: original payment method}
    success: {agent_says: [refund has been issued]}
