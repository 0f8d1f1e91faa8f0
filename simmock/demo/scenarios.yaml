name: Demo
guidelines: {never_say: [guarantee]}
scenarios:
  - name: damaged-headphones
    goal: The customer wants a refund for headphones that arrived damaged.
    persona: frustrated
    user_data: {order_number: ORD-123456}
    facts: {refund_processing_time: 5-7 business days}
    success: {agent_says: [refund has been issued], tools_called: [issue_refund]}
  - name: late-parcel
    goal: The customer wants to know where their parcel is.
    persona: confused
    user_data: {order_number: ORD-778899}
    facts: {delivery_date: 2026-03-03}
    success: {tools_called: [track_order]}
