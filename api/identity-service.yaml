openapi: 3.0.3
info:
  title: Identity service, as the leaderboard calls it
  version: "1"
  description: >-
    The leaderboard project defines this interface; it describes no existing
    service. Serve it under IDENTITY_SERVICE_URL.
security: [{}, { bearer: [] }]
paths:
  /profiles/lookup:
    post:
      operationId: lookUpProfiles
      summary: The present profiles of some members
      description: It changes nothing, and may be sent again.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [userIds]
              properties:
                userIds:
                  type: array
                  minItems: 1
                  maxItems: 100
                  uniqueItems: true
                  items: { type: string, minLength: 1, maxLength: 64 }
      responses:
        "200":
          description: The members who are known, in any order. The others are left out.
          content:
            application/json:
              schema:
                type: object
                required: [profiles]
                properties:
                  profiles: { type: array, items: { $ref: "#/components/schemas/Profile" } }
        default:
          description: 408, 429 and 5xx are tried again. Any other status fails the batch.
          headers:
            Retry-After: { description: Seconds or an HTTP date., schema: { type: string } }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: "IDENTITY_SERVICE_TOKEN, when it is set." }
  schemas:
    Profile:
      type: object
      description: It replaces the member's profile whole. Other fields are ignored.
      required: [userId]
      properties:
        userId:
          description: An integer stands for its digits.
          oneOf: [{ type: string }, { type: integer }]
        nickname: { type: string, nullable: true, description: Up to 256 bytes. }
        avatar: { type: string, nullable: true, description: "An http or https URL of up to 2,048 bytes." }
        provinceCode: { type: string, nullable: true, description: Up to 32 bytes. }
        cityCode: { type: string, nullable: true, description: Up to 32 bytes. }
