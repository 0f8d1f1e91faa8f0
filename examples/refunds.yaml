name: Customer Refund Scenarios
tags: [customer-support, refunds]
guidelines:
  never_say: [guarantee]
scenarios:
  - name: damaged-headphones
    goal: The customer wants a refund for headphones that arrived damaged.
    persona: frustrated
    max_turns: 6
    user_data: {order_number: ORD-123456, purchase_date: "2024-01-15"}
    facts: {refund_processing_time: 5-7 business days}
    success: {agent_says: [refund has been issued], tools_called: [issue_refund]}
