openapi: 3.0.3
info:
  title: Meeting rooms
  version: 1.0.0
paths:
  /rooms:
    get:
      operationId: listRooms
      summary: Lists the meeting rooms.
      parameters:
        - name: seats
          in: query
          description: The fewest seats that will do.
          schema: {type: integer, minimum: 1}
      responses:
        "200":
          description: The rooms.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/Room"}
  /rooms/{room}/bookings:
    post:
      operationId: bookRoom
      summary: Books a room for half a day.
      parameters:
        - name: room
          in: path
          required: true
          description: The room's name.
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Booking"}
      responses:
        "201":
          description: The booking was made.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Booking"}
        default:
          description: The room is unknown or taken.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Problem"}
components:
  schemas:
    Room:
      type: object
      required: [name, seats]
      properties:
        name: {type: string}
        seats: {type: integer}
    Booking:
      type: object
      required: [day, slot, organizer]
      properties:
        day: {type: string, format: date, description: The day of the meeting.}
        slot: {type: string, enum: [morning, afternoon], description: The half of the day.}
        organizer: {type: string, format: email, description: Who to tell of changes.}
    Problem:
      type: object
      required: [message]
      properties:
        message: {type: string}
