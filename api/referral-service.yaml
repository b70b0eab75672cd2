openapi: 3.0.3
info:
  title: Referral service, as the leaderboard calls it
  version: "1"
  description: >-
    The leaderboard project defines this interface; it describes no existing
    service. Serve it under REFERRAL_SERVICE_URL.
security: [{}, { bearer: [] }]
paths:
  /team-figures:
    get:
      operationId: listTeamFigures
      summary: One page of every member's team figures for a period
      description: >-
        The pages of one listing name a member at most once, and a member who
        is left out has no team plantings. Page by member id, so that plantings
        made during a listing move no one between pages.
      parameters:
        - { name: board, in: query, required: true, schema: { type: string, enum: [daily, weekly, monthly] } }
        - { name: period, in: query, required: true, description: The period's key., schema: { type: string, example: 2026-W11 } }
        - { name: startAt, in: query, required: true, description: The first instant that counts., schema: { type: string, format: date-time } }
        - { name: endAt, in: query, required: true, description: The first instant that no longer counts., schema: { type: string, format: date-time } }
        - { name: limit, in: query, required: true, description: The most rows wanted. A page may have fewer., schema: { type: integer, minimum: 1 } }
        - { name: cursor, in: query, description: The nextCursor of the page before., schema: { type: string, minLength: 1 } }
      responses:
        "200":
          description: A page, which may be empty, of up to 16 MiB.
          content:
            application/json:
              schema:
                type: object
                required: [rows]
                properties:
                  rows: { type: array, items: { $ref: "#/components/schemas/Row" } }
                  nextCursor:
                    type: string
                    nullable: true
                    description: Absent, null or empty on the last page. It never repeats within a listing.
        default:
          description: 408, 429 and 5xx are tried again. Any other status fails the pull.
          headers:
            Retry-After: { description: Seconds or an HTTP date., schema: { type: string } }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: "REFERRAL_SERVICE_TOKEN, when it is set." }
  schemas:
    Row:
      type: object
      required: [userId, totalTeamPlanting, maxDirectTeamPlanting]
      properties:
        userId:
          description: Up to 64 bytes. An integer stands for its digits.
          oneOf: [{ type: string, minLength: 1, maxLength: 64 }, { type: integer }]
        totalTeamPlanting: { $ref: "#/components/schemas/Amount" }
        maxDirectTeamPlanting: { $ref: "#/components/schemas/Amount" }
    Amount:
      description: Plantings in the period, with at most 4 decimals.
      oneOf:
        - { type: number, minimum: 0, maximum: 900000000000000 }
        - { type: string, pattern: '^[0-9]+(\.[0-9]{1,4})?$' }
