openapi: 3.0.3
info: {title: Shelter, version: "1"}
servers:
  - url: https://{region}.shelter.example/v1
    variables:
      region: {default: eu}
security:
  - key: []
paths:
  /pets:
    get:
      operationId: listPets
      summary: Lists the pets.
      tags: [pets]
      parameters:
        - name: limit
          in: query
          description: How many at most.
          schema: {type: integer, minimum: 0, exclusiveMinimum: true, maximum: 100}
        - {name: kind, in: query, schema: {type: array, items: {$ref: "parts.yaml#/Kind"}}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - name: where
          in: query
          style: deepObject
          explode: true
          schema: {type: object, properties: {name: {type: string}, age: {type: integer}}}
        - {name: X-Trace, in: header, schema: {type: string}}
        - {name: X-Key, in: header, schema: {type: string}}
        - {name: theme, in: cookie, schema: {type: string}}
      responses:
        "200":
          description: The pets.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
    post:
      operationId: addPet
      summary: Adds a pet.
      tags: [pets, admin]
      requestBody:
        required: true
        content:
          application/xml: {}
          application/json:
            schema: {$ref: "#/components/schemas/Pet"}
      responses:
        "201":
          description: The pet.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, format: int64, maximum: 9007199254740993}}
    delete:
      tags: [admin]
      security: [{login: []}]
      parameters:
        - {name: id, in: query, schema: {type: string}}
      responses:
        "204": {description: Gone.}
    patch:
      operationId: change pet
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {nickname: {type: string, nullable: true}}}
      responses:
        "204": {description: Changed.}
  /photos/{album}:
    put:
      operationId: putPhoto
      security: [{token: [], visa: []}]
      parameters:
        - {name: album, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                caption: {type: string}
                file: {type: string, format: binary}
      responses:
        "204": {description: Stored.}
  /visits:
    post:
      operationId: bookVisit
      security: []
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                who: {type: string}
                days: {type: array, items: {type: integer}}
      responses:
        "204": {description: Booked.}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    visa: {type: apiKey, in: query, name: visa}
    token: {type: http, scheme: bearer}
    login: {type: http, scheme: basic}
  schemas:
    Pet:
      type: object
      additionalProperties: false
      required: [id, name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, minLength: 1}
        chip: {type: integer, format: int64}
        kind: {$ref: "parts.yaml#/Kind"}
        young: {type: array, items: {$ref: "#/components/schemas/Pet"}}
