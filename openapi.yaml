openapi: 3.1.0
info:
  title: Chat simulation APIs
  version: 0.15.0
  summary: Future AGI's and Netra's simulation protocols, as simmock serves and checks them.
  description: |
    On both platforms the server plays a customer, and the client relays each of the customer's
    lines to the agent under test and sends back its answer.

    A request is checked in this order: route, credentials, method, shape of the body, look-up,
    state. A refused request changes nothing. Responses may hold fields that are not listed here,
    and a client must ignore them.

    `x-assumed: true` marks an operation whose requests were recorded from real SDKs but whose
    answers are only known to be ones that those SDKs accept, and any part of another operation that
    was not recorded. `x-lenient: true` marks a form that the real server takes although no client
    needs to send it. `x-management: true` marks an operation that sets a run test up or reads its
    results, which a simulation can do without.
servers:
  - url: http://127.0.0.1:8765
tags:
  - name: futureagi
    description: |
      Recorded from Future AGI's server. A client looks up a run test, executes it, fetches batches
      of calls until `has_more` is false, and for each call initiates once and then sends until
      `chat_ended`. A call that it cannot finish it reports as `failed`.

      Every path ends in a slash; without it the answer is 301. An id that is not a lower-case
      dashed UUID matches no route, and that 404 may be HTML.
  - name: netra
    description: |
      A client initializes a run, asks for each item's first turn, answers turns until the decision
      is `stop`, and closes the run. An item that it cannot finish it reports as `failed`.

      Netra's server is closed, so every status code, every refusal and all validation is assumed.
  - name: telemetry
    description: Where the SDKs export traces.

paths:
  /simulate/run-tests/get-id-by-name/{run_test_name}/:
    get:
      operationId: getRunTestId
      tags: [futureagi]
      summary: Find a run test by name
      description: |
        Names match exactly: same letter case, no trimming, no Unicode normalisation. Percent-encode
        the name. One that holds `/` can never be found. An unknown name is 400, not 404, and its
        message holds "not found".
      security: &futureagi-keys [{FutureAgiApiKey: [], FutureAgiSecretKey: []}]
      parameters:
        - name: run_test_name
          in: path
          required: true
          schema: {type: string, minLength: 1, pattern: '^[^/]+$'}
          example: Customer Refund Scenarios
      responses:
        '200':
          description: The run test's id.
          content:
            application/json:
              schema:
                type: object
                required: [status, result]
                properties:
                  status: {const: true}
                  result:
                    type: object
                    required: [run_test_id, run_test_name]
                    properties:
                      run_test_id: {$ref: '#/components/schemas/Uuid'}
                      run_test_name: {type: string}
              example:
                status: true
                result:
                  run_test_id: 0b6f3c1e-52a4-4d0e-9c57-7d1f2a6b8e90
                  run_test_name: Customer Refund Scenarios
          links:
            Execute:
              operationId: executeRunTest
              parameters: {run_test_id: '$response.body#/result/run_test_id'}
            ReadStatus:
              operationId: getRunTestStatus
              parameters: {run_test_id: '$response.body#/result/run_test_id'}
        '301': &moved {$ref: '#/components/responses/MissingSlash'}
        '400': &invalid {$ref: '#/components/responses/Invalid'}
        '401': &no-keys {$ref: '#/components/responses/Unauthenticated'}
        '404': &not-found {$ref: '#/components/responses/NotFound'}
        '405': &wrong-method {$ref: '#/components/responses/WrongMethod'}
        '429': &over-limit {$ref: '#/components/responses/OverLimit'}

  /simulate/run-tests/{run_test_id}/chat-execute/:
    post:
      operationId: executeRunTest
      tags: [futureagi]
      summary: Start an execution of a run test
      description: |
        Each request starts a new execution, which is `pending` until its first chat is initiated.
        A run test with no scenarios is 400, and so is one with a scenario that is "not completed".
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/RunTestId'}]
      requestBody: {$ref: '#/components/requestBodies/Nothing'}
      responses:
        '200':
          description: The new execution.
          content:
            application/json:
              schema:
                type: object
                required: [status, result]
                properties:
                  status: {const: true}
                  result:
                    type: object
                    required: [message, execution_id, run_test_id, status, total_scenarios]
                    properties:
                      message: {type: string}
                      execution_id: {$ref: '#/components/schemas/Uuid'}
                      run_test_id: {$ref: '#/components/schemas/Uuid'}
                      status: {const: pending}
                      total_scenarios:
                        description: Ids, not a count. One id may stand for many rows, and so many calls.
                        type: array
                        minItems: 1
                        items: {$ref: '#/components/schemas/Uuid'}
              example:
                status: true
                result:
                  message: Execution started.
                  execution_id: 6a1d9f40-3b7c-4e85-a2d1-0c9e8b7f6a54
                  run_test_id: 0b6f3c1e-52a4-4d0e-9c57-7d1f2a6b8e90
                  status: pending
                  total_scenarios: [f3c2b1a0-9d8e-4f76-b5a4-3c2d1e0f9a87]
          links:
            FetchBatch:
              operationId: fetchBatch
              parameters: &new-execution {test_execution_id: '$response.body#/result/execution_id'}
            ReadExecution: {operationId: getExecution, parameters: *new-execution}
            ReadKpis: {operationId: getKpis, parameters: *new-execution}
            Cancel: {operationId: cancelExecution, parameters: *new-execution}
            ReadStatus:
              operationId: getRunTestStatus
              parameters: {run_test_id: '$response.body#/result/run_test_id'}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '413': *over-limit
        '415': &not-json {$ref: '#/components/responses/NotJson'}
        '429': *over-limit

  /simulate/test-executions/{test_execution_id}/chat/call-executions/batch/:
    post:
      operationId: fetchBatch
      tags: [futureagi]
      summary: Take the next batch of calls
      description: |
        Hands out up to ten calls, one for each scenario, and never the same call twice. Repeat while
        `has_more` is true. One batch too many is 400 with "No remaining call executions". An
        unknown execution is 400, not 404, with "not found".
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/TestExecutionId'}]
      requestBody: {$ref: '#/components/requestBodies/Nothing'}
      responses:
        '200':
          description: Calls that are now `pending`.
          content:
            application/json:
              schema:
                type: object
                required: [status, result]
                properties:
                  status: {const: true}
                  result:
                    type: object
                    required: [call_execution_ids, has_more, batched_scenarios]
                    properties:
                      call_execution_ids:
                        type: array
                        minItems: 1
                        maxItems: 10
                        items: {$ref: '#/components/schemas/Uuid'}
                      has_more: {type: boolean}
                      batched_scenarios:
                        description: The scenarios that these calls come from.
                        type: array
                        items: {$ref: '#/components/schemas/Uuid'}
              example:
                status: true
                result:
                  call_execution_ids: [9e4b7c21-8f30-4a6d-b159-2d7e6c5f4a38]
                  has_more: false
                  batched_scenarios: [f3c2b1a0-9d8e-4f76-b5a4-3c2d1e0f9a87]
          links:
            Initiate:
              operationId: sendMessage
              parameters: &first-call {call_execution_id: '$response.body#/result/call_execution_ids/0'}
              requestBody: {initiate_chat: true}
            ReadCall: {operationId: getCall, parameters: *first-call}
            UpdateCall: {operationId: updateCall, parameters: *first-call}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/call-executions/{call_execution_id}/chat/send-message/:
    post:
      operationId: sendMessage
      tags: [futureagi]
      summary: Open a chat, or send the agent's turn
      description: |
        Send `{"initiate_chat": true}` once to get the customer's opening line, then the agent's
        answer to each line in `messages`, until `chat_ended`. A repeated request is a new turn, so
        do not resend one that may have been applied. Initiating again restarts the history, and
        revives a finished call while its execution is open.

        After the shape of the body, these are checked in order. Each is 400 with the code `invalid`,
        so tell them apart by the phrase in the message:

        | Phrase | Cause |
        |---|---|
        | not running | The execution is completed or cancelled, or this is a send before its first initiate |
        | Messages are required | `messages` is missing, null or empty |
        | Empty messages | A `content` is missing, null or blank, even on a tool call or a tool result |
        | not ongoing | The call's status is not `ongoing`, or it was never initiated |
        | already ended | The customer has ended the chat |

        The real server answers the last two with 500 and marks the call `failed`. That is a defect,
        not part of the contract; the mock imitates it under the quirk `send-fails-call`.
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/CallExecutionId'}]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SendMessage'}
            examples:
              initiate:
                value: {initiate_chat: true}
              answer:
                value:
                  messages: [{role: user, content: 'What is your order number?'}]
                  metrics: {latency: 120}
              tools:
                value:
                  messages:
                    - role: user
                      content: Your refund has been issued.
                      tool_calls:
                        - id: call_1
                          type: function
                          function: {name: issue_refund, arguments: '{"order": "ORD-123456"}'}
                    - {role: tool, tool_call_id: call_1, content: refunded}
      responses:
        '200':
          description: The customer's next line.
          content:
            application/json:
              schema:
                type: object
                required: [status, result]
                properties:
                  status: {const: true}
                  result: {$ref: '#/components/schemas/ChatTurn'}
              example:
                status: true
                result:
                  input_message: [{role: user, content: 'What is your order number?'}]
                  output_message: [{role: user, content: It is ORD-123456.}]
                  message_history:
                    - {role: user, content: I want a refund.}
                    - {role: user, content: 'What is your order number?'}
                    - {role: user, content: It is ORD-123456.}
                  chat_ended: false
          links:
            Answer:
              operationId: sendMessage
              parameters: &same-call {call_execution_id: $request.path.call_execution_id}
              requestBody: {messages: [{role: user, content: 'How can I help?'}]}
            ReadCall: {operationId: getCall, parameters: *same-call}
            UpdateCall: {operationId: updateCall, parameters: *same-call}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/call-executions/{call_execution_id}/:
    get:
      operationId: getCall
      tags: [futureagi]
      summary: Read a call and its transcript
      description: |
        The real server writes transcripts and statuses in the background, so they can lag: an ended
        call may read `analyzing` for a while.
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/CallExecutionId'}]
      responses:
        '200':
          description: The call, with no envelope.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CallWithTranscript'}
              example:
                id: 9e4b7c21-8f30-4a6d-b159-2d7e6c5f4a38
                status: ongoing
                ended_reason: null
                test_execution_id: 6a1d9f40-3b7c-4e85-a2d1-0c9e8b7f6a54
                transcript: [{role: user, messages: [I want a refund.]}]
        '301': *moved
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit
    patch:
      operationId: updateCall
      tags: [futureagi]
      summary: Set a call's status
      description: |
        This is how a client reports a call that it cannot finish. Any change of status is allowed,
        and none changes the execution's status at once. The real server has a task, scheduled every
        minute, that may later settle an execution whose calls were all closed in this way.

        `failed` always stores the reason "Error processing simulation". `completed` and `cancelled`
        store the caller's reason, cut to 200 characters; a null or absent one keeps the old. Those
        three set `ended_at`. The other statuses ignore the reason.
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/CallExecutionId'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `status` and, optionally, `ended_reason`.
              type: object
              additionalProperties: false
              required: [status]
              properties:
                status: {$ref: '#/components/schemas/CallStatus'}
                ended_reason: {$ref: '#/components/schemas/OptionalText'}
            example: {status: failed, ended_reason: The agent raised an exception.}
      responses:
        '200':
          description: The call, with no envelope.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Call'}
              example:
                id: 9e4b7c21-8f30-4a6d-b159-2d7e6c5f4a38
                status: failed
                ended_reason: Error processing simulation
                scenario_name: damaged-headphones
                simulation_call_type: text
                created_at: '2026-01-01T00:00:00Z'
                updated_at: '2026-01-01T00:00:02Z'
                started_at: '2026-01-01T00:00:01Z'
                ended_at: '2026-01-01T00:00:02Z'
          links:
            ReadCall: {operationId: getCall, parameters: *same-call}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/run-tests/{run_test_id}/status/:
    get:
      operationId: getRunTestStatus
      tags: [futureagi]
      summary: Read the newest execution's counts
      description: |
        An execution is `pending`, is `running` from its first initiate, and is `completed` when a
        chat ends and no call is left open. `total_calls` counts the calls handed out so far.
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/RunTestId'}]
      responses:
        '200':
          description: The counts, with no envelope; before any execution, the status `not_found`.
          content:
            application/json:
              schema:
                anyOf:
                  - type: object
                    required: [run_test_id, execution_id, status, total_calls, completed_calls, failed_calls]
                    properties:
                      run_test_id: {$ref: '#/components/schemas/Uuid'}
                      execution_id: {$ref: '#/components/schemas/Uuid'}
                      status: {type: string, examples: [pending, running, completed, cancelled, evaluating]}
                      total_calls: {type: integer, minimum: 0}
                      completed_calls: {type: integer, minimum: 0}
                      failed_calls: {type: integer, minimum: 0}
                  - type: object
                    required: [run_test_id, status, error]
                    properties:
                      run_test_id: {$ref: '#/components/schemas/Uuid'}
                      status: {const: not_found}
                      error: {type: string}
              example:
                run_test_id: 0b6f3c1e-52a4-4d0e-9c57-7d1f2a6b8e90
                execution_id: 6a1d9f40-3b7c-4e85-a2d1-0c9e8b7f6a54
                status: running
                total_calls: 10
                completed_calls: 4
                failed_calls: 1
        '301': *moved
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/agent-definitions/create/:
    post:
      operationId: createAgent
      x-management: true
      tags: [futureagi]
      summary: Create an agent, with its first version
      description: Names may repeat. A chat agent's type is `text`. The mock refuses `voice`.
      security: *futureagi-keys
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewAgent'}
            example: {agent_name: Support agent, agent_type: text, commit_message: First version}
      responses:
        '201':
          description: The new agent.
          content:
            application/json:
              schema:
                type: object
                required: [message, agent]
                properties:
                  message: &string {type: string}
                  agent:
                    type: object
                    required: [id, agent_name, agent_type]
                    properties: {id: &uuid {$ref: '#/components/schemas/Uuid'}, agent_name: *string, agent_type: *string}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/scenarios/create/:
    post:
      operationId: createScenario
      x-management: true
      tags: [futureagi]
      summary: Ask for a scenario to be generated
      description: |
        Each `kind` needs its own source: `dataset_id` for `dataset`, `script_url` for `script`, and
        `graph` or `generate_graph: true` for `graph`. The scenario can be put in a run test at
        once, but executing that is 400 with "not completed" while it reads `Processing`.

        The mock generates nothing. If `dataset_id` or else `name` is that of a loaded dataset, the
        scenario completes at once, with that dataset's scenarios as its rows. Otherwise it never does.
      security: *futureagi-keys
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `name`, and a source that suits its `kind`.
              type: object
              required: [name]
              properties:
                name: &required-text {$ref: '#/components/schemas/RequiredText'}
                kind: {type: string, enum: [dataset, script, graph], description: 'Use dataset, script or graph.'}
                dataset_id: &optional-id {$ref: '#/components/schemas/SentId', type: [string, 'null']}
                script_url: &optional-text {$ref: '#/components/schemas/OptionalText'}
                agent_definition_id: *optional-id
                no_of_rows: {type: integer, minimum: 10, description: 'A whole number, 10 or more.'}
                generate_graph: &flag {type: boolean, description: Use true or false.}
                graph: {type: [object, 'null'], description: An object or null.}
            example: {name: Refunds, kind: graph, generate_graph: true, no_of_rows: 10}
      responses:
        '202':
          description: Accepted for generation.
          content:
            application/json:
              schema:
                type: object
                required: [message, status, scenario]
                properties:
                  message: *string
                  status: {const: processing}
                  scenario: {$ref: '#/components/schemas/Scenario'}
          links:
            ReadScenario:
              operationId: getScenario
              parameters: {scenario_id: '$response.body#/scenario/id'}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/scenarios/{scenario_id}/:
    get:
      operationId: getScenario
      x-management: true
      tags: [futureagi]
      summary: Read a scenario
      security: *futureagi-keys
      parameters: [{name: scenario_id, in: path, required: true, schema: *uuid}]
      responses:
        '200':
          description: The scenario, with no envelope.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Scenario'}
        '301': *moved
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/run-tests/create/:
    post:
      operationId: createRunTest
      x-management: true
      tags: [futureagi]
      summary: Create a run test
      description: |
        It can be executed with no further set-up. Run tests may share a name, and the look-up by
        name then gives the newest. An unknown agent or scenario is 400 on its field, with "not found".
      security: *futureagi-keys
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `name`, `agent_definition_id` and `scenario_ids`.
              type: object
              additionalProperties: false
              required: [name, agent_definition_id, scenario_ids]
              properties:
                name: *required-text
                agent_definition_id: &id {$ref: '#/components/schemas/SentId', type: string}
                scenario_ids: {type: array, minItems: 1, items: *id, description: A list of one id or more.}
                description: *optional-text
                enable_tool_evaluation: *flag
                agent_version: *optional-id
                replay_session_id: *optional-id
                dataset_row_ids: &list {type: array, description: A list.}
                eval_config_ids: *list
                evaluations_config: *list
            example:
              name: Nightly
              agent_definition_id: 5d2c8a17-6e4f-4b39-8c01-7a9b3e2f1d64
              scenario_ids: [f3c2b1a0-9d8e-4f76-b5a4-3c2d1e0f9a87]
      responses:
        '201':
          description: The run test, with no envelope.
          content:
            application/json:
              schema:
                type: object
                required: [id, name, agent_definition, scenarios]
                properties: {id: *uuid, name: *string, agent_definition: *uuid, scenarios: &uuids {type: array, items: *uuid}}
          links:
            Execute:
              operationId: executeRunTest
              parameters: {run_test_id: '$response.body#/id'}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/run-tests/{run_test_id}/delete/:
    delete:
      operationId: deleteRunTest
      x-management: true
      tags: [futureagi]
      summary: Delete a run test
      description: Its id and its name then find it no more. Its scenarios stay. While one of its executions is running, it is 400.
      security: *futureagi-keys
      parameters: [&run-test-id {$ref: '#/components/parameters/RunTestId'}]
      responses:
        '200':
          description: Deleted.
          content:
            application/json:
              schema: {type: object, required: [message], properties: {message: *string}}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/run-tests/{run_test_id}/scenarios/:
    get:
      operationId: listRunTestScenarios
      x-management: true
      tags: [futureagi]
      summary: List a run test's scenarios
      description: A scenario makes a call for each of its rows, or one call if it has none.
      security: *futureagi-keys
      parameters:
        - *run-test-id
        - &page {name: page, in: query, schema: {type: integer, minimum: 1, maximum: 999999999, default: 1}}
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 999999999, default: 10}}
        - &search
          name: search
          in: query
          x-assumed: true
          description: Keeps the rows whose scenario's name holds this, in any letter case.
          schema: *string
      responses:
        '200':
          description: A page of scenarios.
          content:
            application/json:
              schema:
                allOf: [&paged {$ref: '#/components/schemas/Page'}]
                properties:
                  results:
                    items:
                      type: object
                      required: [id, name, row_count]
                      properties: {id: *uuid, name: *string, row_count: &count {type: integer, minimum: 0}}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/run-tests/{run_test_id}/executions/:
    get:
      operationId: listExecutions
      x-management: true
      tags: [futureagi]
      summary: List a run test's executions, newest first
      security: *futureagi-keys
      parameters: &run-test-list
        - *run-test-id
        - *page
        - *limit
        - *search
        - &status {name: status, in: query, x-assumed: true, description: Keeps the rows with this status., schema: *string}
      responses:
        '200':
          description: A page of executions.
          content:
            application/json:
              schema:
                allOf: [*paged]
                properties:
                  results:
                    items:
                      type: object
                      required: [id, status, calls, total_chats, success_rate]
                      properties:
                        id: *uuid
                        status: {type: string, description: 'Capitalised, unlike anywhere else.', examples: [Pending, Running, Completed]}
                        calls: {type: integer, description: '0 until the execution completes, and then all its calls, failed ones too.'}
                        total_chats: {type: integer, description: All the calls handed out.}
                        success_rate: {type: number, description: The percentage of calls that completed. It is no verdict.}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/run-tests/{run_test_id}/call-executions/:
    get:
      operationId: listCalls
      x-management: true
      tags: [futureagi]
      summary: List the calls of all of a run test's executions, with their transcripts
      description: |
        With no calls, `total_pages` is 0. The real server answers 500 to a `limit` that is no
        number, and the mock 400.
      security: *futureagi-keys
      parameters: *run-test-list
      responses:
        '200':
          description: A page of calls.
          content:
            application/json:
              schema:
                allOf: [*paged]
                properties:
                  results: &listed-calls {items: {$ref: '#/components/schemas/ListedCall'}}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/run-tests/{run_test_id}/eval-summary/:
    get:
      operationId: getEvalSummary
      x-management: true
      tags: [futureagi]
      summary: Read a run test's scores
      description: |
        With no evals set up, the list is empty. A malformed `execution_id` is 400, and an unknown
        one gives the empty list.
      security: *futureagi-keys
      parameters:
        - *run-test-id
        - {name: execution_id, in: query, schema: *id, description: 'Without it, all executions count.'}
      responses:
        '200':
          description: An entry for each evaluator that scored a call.
          content:
            application/json:
              schema:
                type: object
                required: [status, result]
                properties:
                  status: {const: true}
                  result:
                    type: array
                    items:
                      x-assumed: true
                      description: |
                        No entry of the real server's was recorded. The mock's have `id`, `name`,
                        `output_type`, `total_calls`, `average_score` (0 to 1), `pass_count`,
                        `fail_count` and `pass_rate` (a percentage).
                      type: object
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/test-executions/{test_execution_id}/:
    get:
      operationId: getExecution
      x-management: true
      tags: [futureagi]
      summary: Read an execution's status and a page of its calls
      description: |
        Each call's `transcript` is empty here. The real server answers 500 to an unknown id, and
        the mock 404.
      security: *futureagi-keys
      parameters: [&execution-id {$ref: '#/components/parameters/TestExecutionId'}, *page, *limit, *search, *status]
      responses:
        '200':
          description: A page of calls, with the execution's status.
          content:
            application/json:
              schema:
                allOf: [*paged]
                required: [status]
                properties: {status: *string, results: *listed-calls}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/test-executions/{test_execution_id}/kpis/:
    get:
      operationId: getKpis
      x-management: true
      tags: [futureagi]
      summary: Read an execution's totals and averages
      description: The averages are over the calls whose chats have ended, and 0 if there are none.
      security: *futureagi-keys
      parameters: [*execution-id]
      responses:
        '200':
          description: The figures, with no envelope.
          content:
            application/json:
              schema:
                type: object
                required: [total_calls, calls_attempted, failed_calls, avg_turn_count, avg_chat_latency_ms]
                properties:
                  total_calls: *count
                  calls_attempted: *count
                  failed_calls: *count
                  avg_turn_count: {type: number}
                  avg_chat_latency_ms: {type: number}
        '301': *moved
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/test-executions/{test_execution_id}/cancel/:
    post:
      operationId: cancelExecution
      x-management: true
      tags: [futureagi]
      summary: Cancel an execution
      description: |
        The execution and its open calls read `cancelled` at once, with the reason "Cancelled by
        user". Initiate and send are then 400 with "not running", though batches are still handed
        out. An execution can be cancelled twice, and after it has completed.
      security: *futureagi-keys
      parameters: [*execution-id]
      requestBody: {$ref: '#/components/requestBodies/Nothing'}
      responses:
        '200':
          description: Cancelled.
          content:
            application/json:
              schema:
                type: object
                required: [success, message, test_execution_id]
                properties: {success: {const: true}, message: *string, test_execution_id: *uuid}
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/test-executions/{test_execution_id}/rerun-calls/:
    post:
      operationId: rerunCalls
      x-management: true
      tags: [futureagi]
      summary: Run the evals of an execution's calls again
      description: |
        It needs `select_all: true` or `call_execution_ids`. A chat agent takes only `eval_only`, so
        a conversation cannot be rerun. A pending execution is 400, and so is a choice that matches
        no call. The execution then reads `evaluating`: on the mock, until a read of it is repeated.
      security: *futureagi-keys
      parameters: [*execution-id]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `rerun_type`, and `select_all` or `call_execution_ids`.
              type: object
              additionalProperties: false
              required: [rerun_type]
              properties:
                rerun_type: {type: string, enum: [eval_only, call_and_eval], description: Use eval_only.}
                select_all: *flag
                call_execution_ids: {type: array, items: *id, description: A list of ids.}
            example: {rerun_type: eval_only, select_all: true}
      responses:
        '200':
          description: The calls that were accepted, with no envelope.
          content:
            application/json:
              schema:
                type: object
                required: [test_execution_id, total_processed, successful_reruns, success_count, failure_count]
                properties:
                  test_execution_id: *uuid
                  total_processed: *count
                  successful_reruns: *uuids
                  success_count: *count
                  failure_count: *count
        '301': *moved
        '400': *invalid
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '413': *over-limit
        '415': *not-json
        '429': *over-limit

  /simulate/test-executions/{test_execution_id}/transcripts/:
    get:
      operationId: getExecutionTranscripts
      x-management: true
      tags: [futureagi]
      summary: List an execution's calls, without their chats' transcripts
      description: For a chat's transcript, use `getCall` or `listCalls`. An unknown id is 200.
      security: *futureagi-keys
      parameters: [*execution-id]
      responses:
        '200':
          description: The calls, each with empty `transcripts`.
          content:
            application/json:
              schema:
                type: object
                required: [test_execution_id, calls, total_calls]
                properties: {test_execution_id: *uuid, calls: {type: array}, total_calls: *count}
        '301': *moved
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /simulate/call-executions/{call_execution_id}/transcripts/:
    get:
      operationId: getCallTranscripts
      x-management: true
      tags: [futureagi]
      summary: Read a call's status, without its chat's transcript
      description: For a chat's transcript, use `getCall` or `listCalls`.
      security: *futureagi-keys
      parameters: [{$ref: '#/components/parameters/CallExecutionId'}]
      responses:
        '200':
          description: The call, with empty `transcripts`.
          content:
            application/json:
              schema:
                type: object
                required: [call_execution_id, status, transcripts]
                properties: {call_execution_id: *uuid, status: *string, transcripts: {type: array}}
        '301': *moved
        '401': *no-keys
        '404': *not-found
        '405': *wrong-method
        '429': *over-limit

  /evaluations/test_run/multi-turn/initialize:
    post:
      operationId: initializeRun
      x-assumed: true
      tags: [netra]
      summary: Start a run of a dataset
      description: |
        Creates one item for each scenario. An unknown dataset is 404, and one with no scenarios is
        400. The mock takes a dataset's name as its id too.
      security: &netra-key [{NetraApiKey: []}, {NetraBearer: []}]
      requestBody: {$ref: '#/components/requestBodies/NewRun'}
      responses:
        '200':
          description: The run and its items.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data:
                    type: object
                    required: [id, items]
                    properties:
                      id: {$ref: '#/components/schemas/NetraId'}
                      datasetId: {type: string}
                      datasetName: {type: string}
                      items:
                        type: array
                        minItems: 1
                        items:
                          type: object
                          required: [testRunItemId, datasetItemId]
                          properties:
                            testRunItemId: {$ref: '#/components/schemas/NetraId'}
                            datasetItemId: {$ref: '#/components/schemas/NetraId'}
              example:
                data: {id: run-1, items: [{testRunItemId: item-1, datasetItemId: scenario-1}]}
          links:
            FirstTurn:
              operationId: firstTurn
              parameters: &first-item
                run_id: '$response.body#/data/id'
                item_id: '$response.body#/data/items/0/testRunItemId'
            ReportItem: {operationId: updateItemStatus, parameters: *first-item}
            CloseRun:
              operationId: updateRunStatus
              parameters: &new-run {run_id: '$response.body#/data/id'}
            ReadRun: {operationId: getRun, parameters: *new-run}
        '400': &netra-error {$ref: '#/components/responses/NetraError'}
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/test_run/multi-turn:
    post:
      operationId: createRun
      x-assumed: true
      tags: [netra]
      summary: Start a run and get every first turn
      description: |
        What Python SDKs up to 0.1.96 and JS SDKs up to 1.6.0 call in place of `initializeRun` and
        `firstTurn`.
      security: *netra-key
      requestBody: {$ref: '#/components/requestBodies/NewRun'}
      responses:
        '200':
          description: The run, and the opening line of each item.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data:
                    type: object
                    required: [id, userMessages]
                    properties:
                      id: {$ref: '#/components/schemas/NetraId'}
                      userMessages:
                        type: array
                        minItems: 1
                        items:
                          allOf:
                            - {$ref: '#/components/schemas/UserTurn'}
                            - {required: [testRunItemId]}
              example:
                data:
                  id: run-1
                  userMessages: [{testRunItemId: item-1, turnId: turn-1, userMessage: I want a refund.}]
          links:
            Answer:
              operationId: agentResponse
              requestBody: &answer-next
                turnId: '$response.body#/data/userMessages/0/turnId'
                agentResponse: {message: 'How can I help?'}
            CloseRun: {operationId: updateRunStatus, parameters: *new-run}
        '400': *netra-error
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/run/{run_id}/item/{item_id}/first-turn:
    post:
      operationId: firstTurn
      x-assumed: true
      tags: [netra]
      summary: Get an item's opening line
      description: |
        Call it once for each item. Calling it again restarts the conversation under a new turn id.
        Once the run is closed it is 409.
      security: *netra-key
      parameters:
        - {$ref: '#/components/parameters/RunId'}
        - {$ref: '#/components/parameters/ItemId'}
      requestBody:
        content:
          application/json:
            schema: {type: object, description: 'Send `{}` or no body.'}
            example: {}
      responses:
        '200':
          description: The first turn. The SDKs find per-item hooks by its `datasetItemId`.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data:
                    allOf:
                      - {$ref: '#/components/schemas/UserTurn'}
                      - {required: [datasetItemId]}
              example:
                data: {turnId: turn-1, userMessage: I want a refund., datasetItemId: scenario-1}
          links:
            Answer:
              operationId: agentResponse
              requestBody:
                turnId: '$response.body#/data/turnId'
                agentResponse: {message: 'How can I help?'}
        '400': *netra-error
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '409': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/turn/agent-response:
    post:
      operationId: agentResponse
      x-assumed: true
      tags: [netra]
      summary: Answer a turn
      description: |
        The turn id alone names the conversation. On `continue`, answer the first of `userMessages`
        next. On `stop` the server closes the item itself, and there is no closing line. An unknown
        turn is 404. One that was already answered, or whose item or run is closed, is 409.
      security: *netra-key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `turnId` and `agentResponse`.
              type: object
              required: [turnId, agentResponse]
              properties:
                turnId: {$ref: '#/components/schemas/NetraId'}
                agentResponse:
                  description: An object that holds the agent's text in `message`.
                  type: object
                  properties:
                    message:
                      description: Text. Null or absent counts as an empty answer.
                      type: [string, 'null']
                sessionId: {type: [string, 'null'], description: "Text: the agent's own session id, or empty."}
                traceId: {type: [string, 'null'], description: "Text: the id of this turn's trace, in which the mock looks for the turn's tool calls."}
            example:
              turnId: turn-1
              agentResponse: {message: 'What is your order number?'}
              sessionId: ''
              traceId: 4bf92f3577b34da6a3ce929d0e0e4736
      responses:
        '200':
          description: Whether the customer goes on.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data:
                    anyOf:
                      - type: object
                        required: [decision, userMessages]
                        properties:
                          decision: {const: continue}
                          userMessages:
                            type: array
                            minItems: 1
                            items: {$ref: '#/components/schemas/UserTurn'}
                      - type: object
                        required: [decision]
                        properties:
                          decision: {const: stop}
                          reason: {type: string, examples: [goal_achieved, abandoned, max_turns]}
              example:
                data:
                  decision: continue
                  userMessages: [{turnId: turn-2, userMessage: It is ORD-123456.}]
          links:
            Answer: {operationId: agentResponse, requestBody: *answer-next}
        '400': *netra-error
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '409': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/run/{run_id}/item/{item_id}/status:
    patch:
      operationId: updateItemStatus
      x-assumed: true
      tags: [netra]
      summary: Report an item as failed
      description: |
        Sent only on failure. `prescript_failed` and `postscript_failed` name a lifecycle hook that
        threw. The latter comes after `stop`, so a finished item accepts this too.
      security: *netra-key
      parameters:
        - {$ref: '#/components/parameters/RunId'}
        - {$ref: '#/components/parameters/ItemId'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `status` and, optionally, `failureReason`.
              type: object
              required: [status]
              properties:
                status:
                  description: Use failed, prescript_failed or postscript_failed.
                  type: string
                  enum: [failed, prescript_failed, postscript_failed]
                failureReason: {type: [string, 'null'], description: Text.}
            example: {status: failed, failureReason: The agent raised an exception.}
      responses:
        '200': {$ref: '#/components/responses/NetraStatus'}
        '400': *netra-error
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/run/{run_id}/status:
    post:
      operationId: updateRunStatus
      x-assumed: true
      tags: [netra]
      summary: Close a run
      description: |
        The SDKs send `completed` even if every item failed, and `failed` when the run itself broke
        down. `failed` also reports every item that is still open; `completed` does not.
      security: *netra-key
      parameters: [{$ref: '#/components/parameters/RunId'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `status`.
              type: object
              required: [status]
              properties:
                status: {type: string, enum: [completed, failed], description: Use completed or failed.}
            example: {status: completed}
      responses:
        '200': {$ref: '#/components/responses/NetraStatus'}
        '400': *netra-error
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/run/{run_id}:
    get:
      operationId: getRun
      x-assumed: true
      tags: [netra]
      summary: Read a run's results
      description: |
        The SDKs hand `data` to their caller untouched. Netra's own demo polls until
        `evaluationStatus` is `completed`, and then reads each item's `evalStatus` and
        `evaluatorResults`. The other fields are the mock's own.
      security: *netra-key
      parameters: [{$ref: '#/components/parameters/RunId'}]
      responses:
        '200':
          description: The run, with each item's transcript and scores.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {$ref: '#/components/schemas/RunResults'}
              example:
                data: {id: run-1, status: completed, totalItems: 1, passedItems: 1, failedItems: 0}
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '429': *netra-error

  /evaluations/dataset:
    get:
      operationId: listDatasets
      x-assumed: true
      tags: [netra]
      summary: List datasets
      description: All that the key can run, or those with the given tag.
      security: *netra-key
      parameters:
        - {name: tag, in: query, schema: {type: string}, example: refunds}
      responses:
        '200':
          description: The datasets.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: '#/components/schemas/NetraDataset'}}
              example:
                data: [{id: dataset-1, name: Customer Refund Scenarios, tags: [refunds]}]
          links:
            ReadItems:
              operationId: getDatasetItems
              parameters: {dataset_id: '$response.body#/data/0/id'}
        '401': *netra-error
        '405': *netra-error
        '429': *netra-error
    post:
      operationId: createDataset
      x-assumed: true
      tags: [netra]
      summary: Create an empty dataset
      description: Each gets a new id, even if its name is taken. The name then finds the newest.
      security: *netra-key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `name`.
              type: object
              required: [name]
              properties:
                name: {type: string, minLength: 1, description: Text that is not empty.}
                tags: {$ref: '#/components/schemas/Tags'}
                turnType: {enum: [single, multi, null], description: Use single or multi.}
                datasetType: {enum: [text, image, null], description: Use text or image.}
            example: {name: Returns, tags: [refunds], turnType: multi, datasetType: text}
      responses:
        '200':
          description: The new dataset.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {$ref: '#/components/schemas/NetraDataset'}
              example:
                data: {id: dataset-2, name: Returns, tags: [refunds]}
          links:
            AddItem:
              operationId: addDatasetItem
              parameters: &new-dataset {dataset_id: '$response.body#/data/id'}
            ReadItems: {operationId: getDatasetItems, parameters: *new-dataset}
        '400': *netra-error
        '401': *netra-error
        '405': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /evaluations/dataset/{dataset_id}:
    get:
      operationId: getDatasetItems
      x-assumed: true
      tags: [netra]
      summary: Read a dataset's items
      description: A scenario that came from a file has its goal as `input`.
      security: *netra-key
      parameters: [{$ref: '#/components/parameters/DatasetId'}]
      responses:
        '200':
          description: The items, not the dataset.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {type: array, items: {$ref: '#/components/schemas/NetraDatasetItem'}}
              example:
                data: [{id: scenario-1, datasetId: dataset-1, input: The customer wants a refund.}]
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '429': *netra-error

  /evaluations/dataset/{dataset_id}/items:
    post:
      operationId: addDatasetItem
      x-assumed: true
      tags: [netra]
      summary: Add a scenario to a dataset
      description: |
        The mock reads scenario fields (`goal` or `scenario`, `persona`, `maxTurns` and the rest of
        its dataset format) from the body itself, from `metadata`, and from `input` if that is an
        object. Text in `input` is the goal or, where a goal is given too, the opening line. Fields
        that make no valid scenario are 400.
      security: *netra-key
      parameters: [{$ref: '#/components/parameters/DatasetId'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: An object with `input`.
              type: object
              required: [input]
              properties:
                input:
                  description: Any JSON value but null.
                  type: [string, object, array, number, boolean]
                expectedOutput: {description: Any JSON value.}
                tags: {$ref: '#/components/schemas/Tags'}
                metadata: {type: [object, 'null'], description: An object or null.}
            example:
              input: The customer wants to return a jacket.
              metadata: {persona: frustrated, maxTurns: 4}
      responses:
        '200':
          description: The new item.
          content:
            application/json:
              schema:
                type: object
                required: [data]
                properties:
                  data: {$ref: '#/components/schemas/NetraDatasetItem'}
              example:
                data: {id: scenario-2, datasetId: dataset-2, input: The customer wants to return a jacket.}
          links:
            Run:
              operationId: initializeRun
              requestBody: {name: Nightly, datasetId: '$response.body#/data/datasetId'}
        '400': *netra-error
        '401': *netra-error
        '404': *netra-error
        '405': *netra-error
        '413': *netra-error
        '415': *netra-error
        '429': *netra-error

  /files/{file_id}:
    get:
      operationId: downloadAttachment
      x-assumed: true
      tags: [netra]
      summary: Download an attachment
      description: |
        The path is the mock's own: follow a turn's `downloadUrl` as given, with no credentials.
      security: []
      parameters:
        - {name: file_id, in: path, required: true, schema: {$ref: '#/components/schemas/NetraId'}}
      responses:
        '200':
          description: The file. Its real type is the attachment's `contentType`.
          content:
            application/octet-stream: {}
        '404': *netra-error
        '405': *netra-error

  /tracer/v1/traces:
    post:
      operationId: exportFutureAgiTraces
      tags: [telemetry]
      summary: Take traces from Future AGI's instrumentation
      description: OTLP, as protobuf or JSON, with any credentials or none. The mock drops them.
      security: []
      responses: &trace-responses
        '200':
          description: Accepted.
          content:
            application/json: {schema: {type: object}, example: {}}
        '405': *netra-error

  /v1/traces:
    post:
      operationId: exportNetraTraces
      tags: [telemetry]
      summary: Take traces from Netra's SDKs
      description: &traces |
        OTLP, as protobuf or JSON, plain or gzipped, with any credentials or none, at any time. The
        mock reads tool calls from spans that come with the run's API key, and matches them to turns
        by `traceId`.
      security: []
      responses: *trace-responses

  /telemetry/v1/traces:
    post:
      operationId: exportNetraTelemetryTraces
      tags: [telemetry]
      summary: Take traces from Netra's SDKs, when their endpoint ends in /telemetry
      description: *traces
      security: []
      responses: *trace-responses

components:
  securitySchemes:
    FutureAgiApiKey: {type: apiKey, in: header, name: x-api-key}
    FutureAgiSecretKey: {type: apiKey, in: header, name: x-secret-key}
    NetraApiKey: {type: apiKey, in: header, name: x-api-key}
    NetraBearer: {type: http, scheme: bearer}

  parameters:
    RunTestId:
      {name: run_test_id, in: path, required: true, schema: {$ref: '#/components/schemas/Uuid'}}
    TestExecutionId:
      {name: test_execution_id, in: path, required: true, schema: {$ref: '#/components/schemas/Uuid'}}
    CallExecutionId:
      {name: call_execution_id, in: path, required: true, schema: {$ref: '#/components/schemas/Uuid'}}
    RunId:
      {name: run_id, in: path, required: true, schema: {$ref: '#/components/schemas/NetraId'}}
    ItemId:
      {name: item_id, in: path, required: true, schema: {$ref: '#/components/schemas/NetraId'}}
    DatasetId:
      {name: dataset_id, in: path, required: true, schema: {$ref: '#/components/schemas/NetraId'}}

  requestBodies:
    Nothing:
      content:
        application/json:
          schema: {type: object, additionalProperties: false, description: 'Send `{}` or no body.'}
          example: {}
    NewRun:
      required: true
      content:
        application/json:
          schema:
            description: An object with `name` and `datasetId`.
            type: object
            required: [name, datasetId]
            properties:
              name: {type: string, description: Text that names the run.}
              datasetId: {$ref: '#/components/schemas/NetraId'}
              context: {type: [object, 'null'], description: An object or null.}
              lifecycleHooks:
                description: An object that describes hooks. They run in the client.
                type: [object, 'null']
                properties:
                  beforeAll: {$ref: '#/components/schemas/Hook'}
                  beforeEach: {$ref: '#/components/schemas/Hook'}
                  afterEach: {$ref: '#/components/schemas/Hook'}
                  afterAll: {$ref: '#/components/schemas/Hook'}
                  items:
                    description: A list of objects, each with `datasetItemId`.
                    type: array
                    items:
                      type: object
                      required: [datasetItemId]
                      properties:
                        datasetItemId: {type: string}
                        before: {$ref: '#/components/schemas/Hook'}
                        after: {$ref: '#/components/schemas/Hook'}
          example: {name: Nightly, datasetId: Customer Refund Scenarios, context: {}}

  responses:
    MissingSlash:
      description: The path lacks its final slash.
      headers:
        Location: {required: true, schema: {type: string}}
    Invalid:
      description: The body, the name or id, or the state does not allow this.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
          example:
            status: false
            type: validation_error
            code: required
            detail: &missing '`status` is required.'
            message: *missing
            error: *missing
            result: *missing
            attr: status
            details: {status: [*missing]}
    Unauthenticated:
      description: |
        The code is `not_authenticated` if either key is missing or empty, and
        `authentication_failed` if they are wrong.
      headers:
        WWW-Authenticate: {required: true, schema: {type: string}, example: ApiKey}
      content: &error
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
    NotFound:
      description: The id is unknown, or the path matches no route. The latter may be HTML.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Error'}
        text/html: {}
    WrongMethod:
      description: The path does not take this method.
      headers:
        Allow: {required: true, schema: {type: string}}
      content: *error
    NotJson:
      description: There is a body, and it is not labelled `application/json`.
      content: *error
    OverLimit:
      description: One of the mock's limits was reached. The hosted service's limits are unknown.
      content: *error
    NetraError:
      description: A refusal. The SDKs read only `error.message`.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [message]
                properties:
                  code: {type: string}
                  message: {type: string}
          example:
            error: {code: not_found, message: Run run-9 not found.}
    NetraStatus:
      description: Stored. The SDKs read nothing from it, but it must be JSON.
      content:
        application/json:
          schema: {type: object}
          example:
            data: {id: run-1, status: failed}

  schemas:
    Uuid:
      type: string
      format: uuid
      pattern: '^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$'
    SentId:
      description: An id, as a dashed UUID.
      pattern: '^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$'
    Time: {type: string, format: date-time}

    OptionalText:
      description: Text with no NUL, or null. It is trimmed, and a number becomes text.
      type: [string, number, 'null']
      pattern: '^[^\x00]*$'
    RequiredText:
      description: Text that is not blank and has no NUL. It is trimmed, and a number becomes text.
      type: [string, number]
      pattern: '^[\s\x1c-\x1f\x85]*[^\x00\s\x1c-\x1f\x85][^\x00]*$'

    SendMessage:
      description: An object with `initiate_chat`, or with `messages` and, optionally, `metrics`.
      type: object
      additionalProperties: false
      properties:
        initiate_chat:
          description: Use true or false. When true, `messages` is checked for shape and then ignored.
          anyOf:
            - {type: boolean}
            - {x-lenient: true, type: integer, enum: [0, 1]}
            - x-lenient: true
              type: string
              pattern: '^([Tt]([Rr][Uu][Ee])?|[Yy]([Ee][Ss])?|[Oo][Nn]|1|[Ff]([Aa][Ll][Ss][Ee])?|[Nn][Oo]?|[Oo][Ff][Ff]|0)$'
        messages:
          description: A list of the messages that make up one turn of the agent.
          type: [array, 'null']
          items: {$ref: '#/components/schemas/AgentMessage'}
        metrics:
          description: An object with any of latency, tokens, cost, duration and response_time.
          type: [object, 'null']
          additionalProperties: false
          properties:
            latency: {$ref: '#/components/schemas/Metric'}
            tokens: {$ref: '#/components/schemas/Metric'}
            cost: {$ref: '#/components/schemas/Metric'}
            duration: {$ref: '#/components/schemas/Metric'}
            response_time: {$ref: '#/components/schemas/Metric'}
    Metric:
      description: A number or null. Latency is in milliseconds.
      anyOf:
        - {type: [number, 'null']}
        - {x-lenient: true, type: boolean}
        - {x-lenient: true, type: string, pattern: '^ *[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)? *$'}
    Role:
      description: Use user or assistant for the agent's text, and tool for a tool's result.
      type: string
      enum: [user, assistant, tool]
    AgentMessage:
      description: An object with `role` and `content`. Unknown keys are dropped.
      type: object
      required: [role]
      properties:
        role: {$ref: '#/components/schemas/Role'}
        content: {$ref: '#/components/schemas/OptionalText'}
        name: {$ref: '#/components/schemas/OptionalText'}
        tool_call_id: {$ref: '#/components/schemas/OptionalText'}
        metadata:
          description: An object, which is echoed as it is. The mock reports its `model`.
          type: [object, 'null']
        tool_calls:
          description: A list of tool calls.
          type: [array, 'null']
          items: {$ref: '#/components/schemas/ToolCall'}
    ToolCall:
      description: An object with `id`, `type` and `function`. Name and arguments go inside `function`.
      type: object
      required: [id, type, function]
      properties:
        id: {$ref: '#/components/schemas/RequiredText'}
        type: {$ref: '#/components/schemas/RequiredText'}
        function:
          description: An object with `name` and `arguments`. Send the arguments as JSON text.
          type: object
          required: [name, arguments]
          properties:
            name: {$ref: '#/components/schemas/RequiredText'}
            arguments: {$ref: '#/components/schemas/RequiredText'}

    ChatTurn:
      type: object
      required: [output_message, message_history, chat_ended]
      properties:
        input_message:
          description: The request's messages, trimmed and without null fields. Absent after an initiate.
          type: array
          items: {$ref: '#/components/schemas/ChatMessage'}
        output_message:
          description: The customer's line, with the role `user`. The closing one may be empty.
          type: array
          minItems: 1
          items: {$ref: '#/components/schemas/ChatMessage'}
        message_history:
          description: |
            The earlier turns, then `input_message`, then `output_message`. Earlier turns of the agent
            come back as plain `assistant` text, with no tool messages or extra fields.
          type: array
          minItems: 1
          items: {$ref: '#/components/schemas/ChatMessage'}
        chat_ended:
          description: True with the closing line. Send nothing more on this call.
          type: boolean
    ChatMessage:
      type: object
      required: [role, content]
      properties:
        role: {$ref: '#/components/schemas/Role'}
        content: {type: string}
        name: {type: string}
        tool_call_id: {type: string}
        metadata: {type: object}
        tool_calls: {type: array, items: {$ref: '#/components/schemas/ToolCall'}}

    CallStatus:
      description: Use pending, queued, ongoing, completed, failed, analyzing or cancelled, in lower case.
      type: string
      enum: [pending, queued, ongoing, completed, failed, analyzing, cancelled]
    Call:
      type: object
      required: [id, status, ended_reason, scenario_name, simulation_call_type, created_at, updated_at, started_at, ended_at]
      properties:
        id: {$ref: '#/components/schemas/Uuid'}
        status: {$ref: '#/components/schemas/CallStatus'}
        ended_reason: {type: [string, 'null']}
        scenario_name: {type: string}
        simulation_call_type: {const: text}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
        started_at: {type: [string, 'null'], format: date-time}
        ended_at: {type: [string, 'null'], format: date-time}
    CallWithTranscript:
      type: object
      required: [id, status, ended_reason, test_execution_id, transcript]
      properties:
        id: {$ref: '#/components/schemas/Uuid'}
        status: {$ref: '#/components/schemas/CallStatus'}
        ended_reason: {type: [string, 'null']}
        test_execution_id: {$ref: '#/components/schemas/Uuid'}
        transcript: &transcript
          type: array
          items:
            description: One side's turn. `user` is the customer and `assistant` the agent.
            type: object
            required: [role, messages]
            properties:
              role: {enum: [user, assistant]}
              messages:
                description: The texts of that turn, tool results included.
                type: array
                items: {type: string}
    ListedCall:
      type: object
      required: [id, status, scenario, scenario_id, test_execution_id, ended_reason, transcript, turn_count, avg_latency_ms]
      properties:
        id: *uuid
        status: {$ref: '#/components/schemas/CallStatus'}
        scenario: {type: string, description: The scenario's name.}
        scenario_id: *uuid
        test_execution_id: *uuid
        ended_reason: {type: [string, 'null']}
        transcript: {anyOf: [*transcript, {type: 'null', x-assumed: true}]}
        turn_count: {type: [integer, 'null'], description: The agent's turns. Null unless the chat has ended.}
        avg_latency_ms: {type: [number, 'null'], description: The mean of the latencies that the client reported.}
        eval_outputs:
          x-assumed: true
          description: By the evaluator's id. The mock's have `name`, `type`, `value`, `passed` and `reason`.
          type: object

    Page:
      description: It has no envelope. A page past the end is empty, and the links are absolute.
      type: object
      required: [count, next, previous, results, total_pages, current_page]
      properties:
        count: *count
        next: {type: [string, 'null']}
        previous: {type: [string, 'null']}
        results: {type: array}
        total_pages: *count
        current_page: *count
    NewAgent:
      description: An object with `agent_name`, `agent_type` and `commit_message`.
      type: object
      additionalProperties: false
      required: [agent_name, agent_type, commit_message]
      properties:
        agent_name: *required-text
        agent_type: {type: string, enum: [text, voice], description: Use text for a chat agent.}
        commit_message: *required-text
        description: *optional-text
        inbound: *flag
        languages: {type: [array, 'null'], items: *string, description: A list of language codes.}
        language: &unchecked {x-assumed: true}
        model: *unchecked
        model_details: *unchecked
        provider: *unchecked
        api_key: *unchecked
        assistant_id: *unchecked
        authentication_method: *unchecked
        contact_number: *unchecked
        knowledge_base: *unchecked
        observability_enabled: *unchecked
        replay_session_id: *unchecked
        target_speaks_first: *unchecked
        websocket_url: *unchecked
        websocket_headers: *unchecked
        livekit_url: *unchecked
        livekit_api_key: *unchecked
        livekit_api_secret: *unchecked
        livekit_agent_name: *unchecked
        livekit_config_json: *unchecked
        livekit_max_concurrency: *unchecked
    Scenario:
      type: object
      required: [id, name, scenario_type, status]
      properties:
        id: *uuid
        name: *string
        scenario_type: *string
        status: {type: string, examples: [Processing, Completed]}
        dataset_rows: *count

    Error:
      description: One text stands under `detail`, `message`, `error` and `result`.
      type: object
      required: [status, type, code, detail, message, error, result]
      properties:
        status: {const: false}
        type:
          type: string
          examples: [validation_error, authentication_error, not_found, api_error, server_error]
        code:
          type: string
          examples: [invalid, required, invalid_choice, blank, empty, min_value, parse_error, not_found]
        detail: {type: string}
        message: {type: string}
        error: {type: string}
        result:
          description: Where scenarios are "not completed", an object that lists them.
          type: [string, object]
        attr:
          description: The top-level field at fault. An unknown key is reported before a bad value.
          type: [string, 'null']
        details:
          description: Maps each field at fault, or `non_field_errors`, to a list of texts.
          type: object

    NetraId: {type: string, minLength: 1, description: An id; text that is not empty.}
    Tags:
      description: A list of texts, or null.
      type: [array, 'null']
      items: {type: string}
    Hook:
      description: An object with `configured`, `name` and `description`.
      type: object
      properties:
        configured: {type: boolean}
        name: {type: [string, 'null']}
        description: {type: [string, 'null']}
    UserTurn:
      type: object
      required: [turnId, userMessage]
      properties:
        turnId: {$ref: '#/components/schemas/NetraId'}
        userMessage: {type: string}
        testRunItemId: {$ref: '#/components/schemas/NetraId'}
        datasetItemId: {$ref: '#/components/schemas/NetraId'}
        attachments:
          type: [array, 'null']
          items:
            type: object
            required: [fileName, downloadUrl]
            properties:
              fileName: {type: string}
              downloadUrl: {type: string, description: An absolute URL that needs no credentials.}
              contentType: {type: string}
              description: {type: [string, 'null']}
    NetraDataset:
      type: object
      required: [id, name]
      properties:
        id: {$ref: '#/components/schemas/NetraId'}
        name: {type: string}
        tags: {$ref: '#/components/schemas/Tags'}
        turnType: {enum: [single, multi]}
        datasetType: {enum: [text, image]}
        projectId: {type: string}
        organizationId: {type: string}
        createdBy: {type: string}
        updatedBy: {type: string}
        createdAt: {$ref: '#/components/schemas/Time'}
        updatedAt: {$ref: '#/components/schemas/Time'}
        deletedAt: {type: [string, 'null']}
    NetraDatasetItem:
      type: object
      required: [id, datasetId, input]
      properties:
        id: {$ref: '#/components/schemas/NetraId'}
        datasetId: {$ref: '#/components/schemas/NetraId'}
        input: {}
        expectedOutput: {}
        tags: {$ref: '#/components/schemas/Tags'}
        metadata: {type: [object, 'null']}
        source: {type: string}
        sourceId: {type: [string, 'null']}
    RunResults:
      type: object
      properties:
        id: {$ref: '#/components/schemas/NetraId'}
        name: {type: string}
        datasetId: {type: string}
        status: {type: string, examples: [in_progress, completed, failed]}
        evaluationStatus:
          description: On the mock, `completed` once the run is closed or every item is finished.
          type: string
        totalItems: {type: integer}
        passedItems: {type: integer}
        failedItems: {type: integer}
        items:
          type: array
          items:
            type: object
            properties:
              testRunItemId: {type: string}
              datasetItemId: {type: string}
              scenarioName: {type: string}
              status: {type: string, examples: [pending, running, completed, failed]}
              failureReason: {type: [string, 'null']}
              exitReason: {type: string}
              verdict: {type: [string, 'null'], examples: [passed, failed, inconclusive, not_judged]}
              evalStatus: {type: string, examples: [pending, passed, failed, not_available]}
              evaluatorResults:
                description: By `NAME-SUFFIX`. The mock lists those that gave a score.
                type: object
                additionalProperties:
                  type: object
                  properties:
                    isPassed: {type: [boolean, 'null']}
                    score: {type: [number, boolean, 'null']}
              passed: {type: [boolean, 'null']}
              transcript:
                type: array
                items:
                  type: object
                  properties:
                    role: {type: string, examples: [user, agent]}
                    text: {type: string}
              evaluations:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    score: {type: [number, 'null']}
                    passed: {type: [boolean, 'null']}
                    reason: {type: string}
