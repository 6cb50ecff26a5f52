openapi: 3.0.3
info: {title: Events, version: "1"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
paths:
  /events:
    post:
      operationId: log
      parameters: [{name: event, in: query, required: true, schema: {type: string}}]
      responses: {"204": {description: Logged.}}
    delete:
      operationId: clear
      responses: {"204": {description: Cleared.}}
