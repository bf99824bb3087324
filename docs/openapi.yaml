openapi: 3.1.0
info:
  title: Satchel
  version: 0.2.0
  description: >-
    Upload files, read their Markdown, run an agent's tools on them, and put them into a model's
    request. A session holds the files of one conversation, and is created on first use. Only
    `satchel serve` has the operations with the tag "server".
  license: { name: MIT OR Apache-2.0, identifier: MIT OR Apache-2.0 }
servers:
  - url: /
security:
  - token: []
  - {}

paths:
  /sessions/{sessionId}:
    parameters: [$ref: "#/components/parameters/sessionId"]
    delete:
      operationId: deleteSession
      tags: [sessions]
      summary: Erase the session with all its files
      responses: &done
        "204": { description: Done }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/close:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: closeSession
      tags: [sessions]
      summary: Pause the session's conversions, and refuse new uploads
      responses: *done
  /sessions/{sessionId}/open:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: openSession
      tags: [sessions]
      summary: Reopen a closed session
      responses: *done
  /sessions/{sessionId}/limits:
    parameters: [$ref: "#/components/parameters/sessionId"]
    get:
      operationId: getLimits
      tags: [sessions]
      summary: The host's limits, by name
      responses:
        "200":
          description: The limits
          content:
            application/json:
              schema:
                type: object
                required: [limits]
                properties:
                  limits: { type: object, additionalProperties: { type: integer } }
                  allowedTypes: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/Error" }

  /sessions/{sessionId}/upload:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: upload
      tags: [uploads]
      summary: Upload a file, and wait until it is ready or failed
      parameters: [$ref: "#/components/parameters/idempotencyKey"]
      requestBody: { $ref: "#/components/requestBodies/Form" }
      responses:
        "201":
          description: The upload. If the file could not be converted, its status is `failed`
          content:
            application/json:
              schema:
                type: object
                required: [uploadId, status]
                properties:
                  uploadId: { type: string }
                  status: { $ref: "#/components/schemas/Status" }
                  extractedContent: { type: string }
                  error: { type: string }
                  errorCode: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/upload-async:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: queueUpload
      tags: [uploads]
      summary: Upload a file, and have it converted in the background
      parameters: [$ref: "#/components/parameters/idempotencyKey"]
      requestBody: { $ref: "#/components/requestBodies/Form" }
      responses: &queued
        "202":
          description: The file is safely stored, and queued for conversion
          content: { application/json: { schema: { $ref: "#/components/schemas/Queued" } } }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/uploads/stored:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: registerStored
      tags: [uploads]
      summary: Make an upload of a file that is already in the blob store
      parameters: [$ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/File"
                - { type: object, required: [blobRef], properties: { blobRef: { type: string } } }
      responses: *queued
  /sessions/{sessionId}/uploads/used:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: markUsed
      tags: [uploads]
      summary: Mark these uploads as used by a message
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [uploadIds, messageId]
              properties:
                uploadIds: { type: array, items: { type: string } }
                messageId: { type: string }
      responses: *done
  /sessions/{sessionId}/uploads:
    parameters: [$ref: "#/components/parameters/sessionId"]
    get:
      operationId: listUploads
      tags: [uploads]
      summary: The uploads, oldest first, without content and artifacts
      parameters:
        - { name: pending, in: query, schema: { type: boolean }, description: Only those that no message uses }
        - { name: limit, in: query, schema: { type: integer, default: 100, maximum: 1000 } }
        - { name: after, in: query, schema: { type: string }, description: The `next` of the previous response }
      responses:
        "200":
          description: One page of results
          content:
            application/json:
              schema:
                type: object
                required: [uploads]
                properties:
                  uploads: { type: array, items: { $ref: "#/components/schemas/Upload" } }
                  next: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/uploads/{uploadId}:
    parameters: &ofUpload
      - $ref: "#/components/parameters/sessionId"
      - $ref: "#/components/parameters/uploadId"
    get:
      operationId: getUpload
      tags: [uploads]
      summary: The current state of an upload
      responses:
        "200":
          description: The upload
          content: { application/json: { schema: { $ref: "#/components/schemas/Upload" } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteUpload
      tags: [uploads]
      summary: Remove an upload that no message uses
      parameters:
        - { name: purge, in: query, schema: { type: boolean }, description: "Erase any upload, with its record and copies" }
      responses: *done
  /sessions/{sessionId}/uploads/{uploadId}/reprocess:
    parameters: *ofUpload
    post:
      operationId: reprocess
      tags: [uploads]
      summary: Convert an upload again with new options, such as a password
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/Options" } } }
      responses: *queued
  /sessions/{sessionId}/uploads/{uploadId}/{path}:
    parameters: *ofUpload
    get:
      operationId: download
      tags: [uploads]
      summary: The original, by its name, or an artifact, by its path
      parameters:
        - { name: path, in: path, required: true, schema: { type: string }, example: content.md }
        - { name: download, in: query, schema: { type: boolean }, description: Ask a browser to save it }
        - { name: original, in: query, schema: { type: boolean }, description: Return the original whatever the path is }
        - { name: Range, in: header, schema: { type: string } }
      responses:
        "200": { description: The file, content: { "*/*": {} } }
        "206": { description: The range, content: { "*/*": {} } }
        "304": { description: Not modified }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/attachments:
    parameters: [$ref: "#/components/parameters/sessionId"]
    get:
      operationId: attachmentBlock
      tags: [uploads]
      summary: Plain text that describes these uploads to a model
      parameters:
        - { name: uploadIds, in: query, required: true, explode: false, schema: { type: array, items: { type: string } } }
      responses:
        "200": { description: One attachment block for each upload, content: { text/plain: { schema: { type: string } } } }
        default: { $ref: "#/components/responses/Error" }

  /sessions/{sessionId}/upload-parts:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: beginParts
      tags: [parts]
      summary: Begin an upload in parts
      parameters: [$ref: "#/components/parameters/idempotencyKey"]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/File"
                - { type: object, properties: { partSize: { type: integer } } }
      responses:
        "201": { $ref: "#/components/responses/Parts" }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/upload-parts/{uploadId}:
    parameters: *ofUpload
    get:
      operationId: getParts
      tags: [parts]
      summary: List the parts that have arrived
      responses:
        "200": { $ref: "#/components/responses/Parts" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: abortParts
      tags: [parts]
      summary: Cancel the upload, and delete its parts
      responses: *done
  /sessions/{sessionId}/upload-parts/{uploadId}/complete:
    parameters: *ofUpload
    post:
      operationId: completeParts
      tags: [parts]
      summary: Join the parts and queue the file. It is safe to retry
      responses: *queued
  /sessions/{sessionId}/upload-parts/{uploadId}/{number}:
    parameters: *ofUpload
    put:
      operationId: putPart
      tags: [parts]
      summary: Store a part. Parts may be sent in any order, in parallel, and more than once
      parameters:
        - { name: number, in: path, required: true, schema: { type: integer, minimum: 1 } }
      requestBody: { required: true, content: { application/octet-stream: {} } }
      responses: *done

  /sessions/{sessionId}/blocks/{uploadId}:
    parameters: &ofText
      - $ref: "#/components/parameters/sessionId"
      - $ref: "#/components/parameters/uploadId"
      - $ref: "#/components/parameters/file"
      - { name: cursor, in: query, schema: { type: string }, description: The `next` of the previous response }
    get:
      operationId: listBlocks
      tags: [contents]
      summary: Paragraphs, headings and tables, each with its page and bounding boxes
      responses: &items
        "200":
          description: One page of results
          content: { application/json: { schema: { $ref: "#/components/schemas/Items" } } }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/chunks/{uploadId}:
    parameters: *ofText
    get:
      operationId: listChunks
      tags: [contents]
      summary: The text in chunks for retrieval
      parameters: [{ name: tokens, in: query, schema: { type: integer, default: 500 } }]
      responses: *items
  /sessions/{sessionId}/locate/{uploadId}:
    parameters: *ofText
    get:
      operationId: locate
      tags: [contents]
      summary: Find a quotation in the file
      parameters: [{ name: quote, in: query, required: true, schema: { type: string } }]
      responses: *items
  /sessions/{sessionId}/pages/{uploadId}/{page}:
    parameters: *ofUpload
    get:
      operationId: drawPage
      tags: [contents]
      summary: A page as a picture
      parameters:
        - { name: page, in: path, required: true, schema: { type: integer, minimum: 1 } }
        - { name: edge, in: query, schema: { type: integer, enum: [128, 256, 512, 1024] } }
        - $ref: "#/components/parameters/file"
      responses:
        "200": { description: The picture, content: { image/png: {}, image/jpeg: {} } }
        "304": { description: Not modified }
        default: { $ref: "#/components/responses/Error" }

  /sessions/{sessionId}/tools:
    parameters: &forAgent
      - $ref: "#/components/parameters/sessionId"
      - name: provider
        in: query
        schema: { enum: [anthropic, openrouter, openai-chat, openai-responses, gemini, bedrock, text-only] }
      - { name: model, in: query, schema: { type: string }, description: The provider's model }
      - { name: format, in: query, schema: { enum: [ai-sdk, mcp] }, description: A format to use instead of the provider's own }
      - { name: sdkProvider, in: query, schema: { type: string }, description: An AI SDK model's `provider` }
      - { name: sdkModelId, in: query, schema: { type: string }, description: An AI SDK model's `modelId` }
    get:
      operationId: listTools
      tags: [agent]
      summary: The tools that the model can use
      responses:
        "200":
          description: The tools
          content:
            application/json:
              schema:
                type: object
                required: [tools]
                properties:
                  tools:
                    type: array
                    items:
                      type: object
                      required: [name, description, inputSchema]
                      properties:
                        name: { type: string }
                        description: { type: string }
                        inputSchema: { type: object, additionalProperties: true, description: A JSON Schema }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/tools/{name}:
    parameters: *forAgent
    post:
      operationId: callTool
      tags: [agent]
      summary: Run a tool on the model's input
      parameters:
        - { name: name, in: path, required: true, schema: { type: string } }
        - { name: baseUrl, in: query, schema: { type: string }, description: The part of a download link before /sessions/ }
        - { name: paper, in: query, schema: { enum: [a4, letter] } }
      requestBody:
        content: { application/json: { schema: { type: object, additionalProperties: true } } }
      responses:
        "200":
          description: The tool's result. If the model's input was wrong, `isError` is true
          content:
            application/json:
              schema:
                type: object
                required: [text, content, isError]
                properties:
                  text: { type: string }
                  content: { type: array, items: {}, description: "The text, then any reference for `for-model`" }
                  isError: { type: boolean }
                  sent:
                    type: object
                    required: [uploadId, name, mimeType, size, url]
                    properties:
                      uploadId: { type: string }
                      name: { type: string }
                      mimeType: { type: string }
                      size: { type: integer }
                      url: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /sessions/{sessionId}/for-model:
    parameters: *forAgent
    post:
      operationId: forModel
      tags: [agent]
      summary: Replace a history's references with the files, within the model's limits
      description: 'It needs a provider or a format. An upload is referred to as {"type": "upload", "uploadId": ID}.'
      parameters:
        - { name: tokenBudget, in: query, schema: { type: integer }, description: The tokens that all files together may use }
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Messages" } } }
      responses:
        "200":
          description: The messages to send, and how each file was included
          content:
            application/json:
              schema:
                type: object
                required: [messages, files]
                properties:
                  messages: { $ref: "#/components/schemas/Messages" }
                  files:
                    type: array
                    items:
                      type: object
                      required: [message, url, filename, outcome, bytes, tokens]
                      properties:
                        message: { type: integer }
                        url: { type: string }
                        filename: { type: string }
                        outcome: { enum: [file, text, omitted, unavailable] }
                        reason: { type: string }
                        bytes: { type: integer }
                        tokens: { type: integer }
        default: { $ref: "#/components/responses/Error" }

  /sessions/{sessionId}/token:
    parameters: [$ref: "#/components/parameters/sessionId"]
    post:
      operationId: issueToken
      tags: [server]
      summary: Issue a token that opens only this session. This needs the server's token
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                expiresInSeconds: { type: integer, default: 3600, minimum: 1, maximum: 2592000 }
                scope: { type: string, default: read write delete, description: "A space-separated list of read, write, delete and agent" }
      responses:
        "201":
          description: The token
          content:
            application/json:
              schema:
                type: object
                required: [token, expiresAt, scope]
                properties:
                  token: { type: string }
                  expiresAt: { $ref: "#/components/schemas/Time" }
                  scope: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /health:
    get:
      operationId: health
      tags: [server]
      summary: Check that the journal is reachable
      security: []
      responses:
        "200":
          description: The server is healthy
          content: { application/json: { schema: { type: object, properties: { status: { const: ok } } } } }
        default: { $ref: "#/components/responses/Error" }
  /metrics:
    get:
      operationId: metrics
      tags: [server]
      summary: Metrics for Prometheus. This needs the server's token
      responses:
        "200": { description: The metrics, content: { application/openmetrics-text: {} } }
        default: { $ref: "#/components/responses/Error" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    sessionId: { name: sessionId, in: path, required: true, schema: { $ref: "#/components/schemas/Id" } }
    uploadId: { name: uploadId, in: path, required: true, schema: { $ref: "#/components/schemas/Id" } }
    file: { name: file, in: query, schema: { type: string }, description: The path of a file among the upload's artifacts }
    idempotencyKey:
      name: Idempotency-Key
      in: header
      schema: { type: string }
      description: A retry with the same key returns the same upload
  requestBodies:
    Form:
      required: true
      content:
        multipart/form-data:
          schema:
            allOf:
              - { type: object, required: [file], properties: { file: { type: string, format: binary } } }
              - $ref: "#/components/schemas/Options"
  responses:
    Parts:
      description: The state of the upload. Use its `partSize`, which may differ from the one requested
      content:
        application/json:
          schema:
            type: object
            required: [uploadId, size, partSize, partCount, received, expiresAt]
            properties:
              uploadId: { type: string }
              size: { type: integer }
              partSize: { type: integer }
              partCount: { type: integer }
              received: { type: array, items: { type: integer } }
              expiresAt: { $ref: "#/components/schemas/Time" }
    Error:
      description: An error. With the status 500 or 503, a retry may succeed
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [type, message]
                properties:
                  type: { type: string }
                  message: { type: string }
                  code: { type: string }
  schemas:
    Id: { type: string, pattern: "^[A-Za-z0-9_-]{1,64}$" }
    Time: { type: integer, description: Epoch milliseconds }
    Status: { enum: [processing, ready, failed, deleted] }
    Messages:
      description: Messages in the provider's own format
      oneOf: [{ type: array, items: {} }, { type: object, additionalProperties: true }]
    Options:
      type: object
      properties:
        pages: { type: string, examples: ["1-5,9"] }
        password: { type: string }
        encoding: { type: string }
        hiddenText: { enum: [omit, keep] }
        revisions: { enum: [show, accept, reject] }
        images: { type: boolean }
        inlineMembers: { type: boolean }
        convert: { type: boolean }
        messageId: { type: string }
    File:
      allOf:
        - type: object
          required: [filename, size]
          properties:
            filename: { type: string }
            size: { type: integer }
            mimeType: { type: string }
            sha256: { type: string, pattern: "^[0-9a-f]{64}$" }
        - $ref: "#/components/schemas/Options"
    Queued:
      type: object
      required: [uploadId, status]
      properties:
        uploadId: { type: string }
        status: { $ref: "#/components/schemas/Status" }
    Upload:
      type: object
      required: [uploadId, sessionId, filename, mimeType, size, status, path, basePath, createdAt, warnings]
      properties:
        uploadId: { type: string }
        sessionId: { type: string }
        filename: { type: string }
        mimeType: { type: string }
        size: { type: integer }
        sha256: { type: string }
        status: { $ref: "#/components/schemas/Status" }
        path: { type: string, description: "The original, as the agent sees it" }
        basePath: { type: string, description: "The upload's folder, as the agent sees it" }
        downloadUrl: { type: string }
        source:
          type: object
          required: [kind]
          properties:
            kind: { enum: [file, blob] }
            blobRef: { type: string }
            sha256: { type: string }
        attempts: { type: integer }
        extractedContent: { type: string }
        pages: { type: integer }
        derivedPaths: { type: array, items: { type: string } }
        artifacts:
          type: array
          items:
            type: object
            required: [path, mimeType, size]
            properties:
              path: { type: string }
              mimeType: { type: string }
              size: { type: integer }
              role: { type: string }
              page: { type: integer }
              blobRef: { type: string }
              description: { type: string }
        capabilities: { type: object, additionalProperties: true }
        warnings:
          type: array
          items: { type: object, properties: { code: { type: string }, message: { type: string } } }
        error: { type: string }
        errorCode: { type: string }
        progress:
          type: object
          properties: { stage: { type: string }, done: { type: integer }, total: { type: integer } }
        createdAt: { $ref: "#/components/schemas/Time" }
        completedAt: { $ref: "#/components/schemas/Time" }
        usedInMessageId: { type: string }
        terminalEventPersisted: { type: boolean }
    Items:
      type: object
      required: [items]
      properties:
        next: { type: string }
        items:
          type: array
          items:
            type: object
            required: [start, end]
            additionalProperties: true
            properties:
              type: { type: string }
              text: { type: string }
              headings: { type: array, items: { type: string } }
              start: { type: integer, description: A byte offset in content.md }
              end: { type: integer }
              page: { type: integer }
              boxes:
                type: array
                items:
                  type: object
                  properties:
                    page: { type: integer }
                    left: { type: number }
                    top: { type: number }
                    right: { type: number }
                    bottom: { type: number }
