openapi: 3.1.0
info:
  title: simmock control API
  version: 0.15.0
  description: |
    Each operation acts for the key in `x-api-key` and leaves other keys alone. A mock that listens
    on an address other than loopback also needs `Authorization: Bearer TOKEN`.
security: [{ApiKey: []}]
paths:
  /__mock__/health:
    get:
      summary: See whether the mock is up
      security: []
      responses:
        '200': &done
          description: Done.
          content:
            application/json: {schema: {type: object, required: [status], properties: {status: {const: ok}}}}
        4XX: &refused
          description: Refused.
          content:
            application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}
  /__mock__/openapi.json:
    get:
      summary: Read this document
      security: []
      responses:
        '200': {description: The spec., content: {application/json: {schema: {type: object}}}}
        4XX: *refused
  /__mock__/report:
    get:
      summary: Judge the key's conversations and requests
      responses:
        '200':
          description: What `simmock run --json` writes.
          content: {application/json: {schema: {$ref: '#/components/schemas/Report'}}}
        4XX: *refused
  /__mock__/journal:
    get:
      summary: List the key's latest requests, oldest first
      responses:
        '200':
          description: The entries, and how many older ones were dropped.
          content:
            application/json:
              schema:
                type: object
                required: [entries, dropped]
                properties:
                  entries: {type: array, items: {$ref: '#/components/schemas/JournalEntry'}}
                  dropped: {type: integer}
        4XX: *refused
  /__mock__/reset:
    post:
      summary: Forget the key's runs, journal, faults and changes to datasets
      responses: {'200': *done, 4XX: *refused}
  /__mock__/datasets:
    get:
      summary: List the datasets that the key can run
      responses:
        '200':
          description: The datasets.
          content:
            application/json:
              schema:
                type: object
                required: [datasets]
                properties:
                  datasets: {type: array, items: {$ref: '#/components/schemas/DatasetSummary'}}
        4XX: *refused
    post:
      summary: Add a dataset; 409 if its name or id is taken
      requestBody: &dataset
        required: true
        description: As in a dataset file (see `simmock schema`), but with no attachments.
        content:
          application/json: {schema: {type: object}}
          application/yaml: {schema: {type: object}}
      responses:
        '201': &summary
          description: Stored.
          content: {application/json: {schema: {$ref: '#/components/schemas/DatasetSummary'}}}
        4XX: *refused
  /__mock__/datasets/{name}:
    parameters:
      - {name: name, in: path, required: true, description: A name or an id., schema: {type: string}}
    get:
      summary: Read a dataset
      responses:
        '200': {description: As in a dataset file., content: {application/json: {schema: {type: object}}}}
        4XX: *refused
    put:
      summary: Add or replace a dataset; runs under way keep the old one
      requestBody: *dataset
      responses: {'200': *summary, 4XX: *refused}
    delete:
      summary: Remove a dataset
      responses: {'200': *done, 4XX: *refused}
  /__mock__/faults:
    get:
      summary: List the key's faults, each with how often it has `fired`
      responses:
        '200':
          description: The faults.
          content:
            application/json:
              schema: {type: object, required: [faults], properties: {faults: {type: array, items: {type: object}}}}
        4XX: *refused
    post:
      summary: Inject a fault; one that never fires fails the report
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Fault'}
            example: {kind: error, status: 429, retry_after: 1, 'on': sendMessage, nth: 2}
      responses:
        '201':
          description: Armed.
          content: {application/json: {schema: {$ref: '#/components/schemas/Fault'}}}
        4XX: *refused
    delete:
      summary: Remove all of the key's faults
      responses: {'200': *done, 4XX: *refused}
components:
  securitySchemes:
    ApiKey: {type: apiKey, in: header, name: x-api-key}
  schemas:
    DatasetSummary:
      type: object
      required: [id, name, tags, scenarios]
      properties:
        id: {type: string}
        name: {type: string}
        tags: {type: array, items: {type: string}}
        scenarios: {type: integer}
