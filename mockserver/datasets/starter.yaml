# A simmock dataset: the customers that your agent will talk to, and what counts as success.
# Only `name`, `scenarios` and each `goal` are required. `simmock lint` checks this file.

# Your code asks for the dataset by this name: Future AGI's run_test_name, Netra's dataset_id.
name: Customer Support

# These hold in every scenario. A phrase matches whole words, in any letter case.
guidelines:
  never_say: [guarantee]

scenarios:
  # Give a goal, and the simulated user finds its own words.
  - name: damaged-headphones
    goal: The customer wants a refund for headphones that arrived damaged.
    persona: friendly  # or neutral, frustrated, confused
    max_turns: 6
    user_data:  # given when the agent asks, exactly as written
      order_number: ORD-123456
      purchase_date: 2024-01-15
    facts:  # the agent must state these
      refund_processing_time: 5-7 business days
    success:  # and say or do these
      agent_says: [refund has been issued]
      # tools_called:
      #   - {name: issue_refund, arguments: {order: ORD-123456}}
    rules:  # set replies, tried first on every turn
      - when: store credit
        say: "No, I want my money back for {order_number}."

  # Or write the user's lines yourself.
  - name: opening-hours
    goal: The customer wants to know when support is open.
    facts:  # a script's `end` checks nothing, so without these the scenario is not judged
      opening_time: 9 am
    script:
      - Hello, when can I reach a person?
      - Is that every day?
      - say: Thanks, that is all.
        end: goal_achieved
