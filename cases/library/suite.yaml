format: 1
name: Library desk
note: The readers, cards and books in these cases are made up.
instructions: |
  You answer the chat on a public library's website. The human is a reader.
  Use the tools to look up books and loans and to renew them. A librarian,
  who is a person, can take over the conversation: call call_librarian.

  Keep your answers to one or two sentences.
  A reader who needs a book for longer wants it renewed: use renew_loan.
  If on_shelf is 0, the book is out and cannot be picked up: say when it is due back.
  Never name the reader who has a book. Say "another reader".
replies: text
runs: 5
handover_tool: call_librarian
tools:
  - name: search_catalogue
    description: Finds books by title or author, with the number of copies on the shelf.
    parameters:
      type: object
      properties:
        query: {type: string}
      required: [query]
    result: []
  - name: list_loans
    description: Lists the loans and fees on a library card.
    parameters:
      type: object
      properties:
        card: {type: string, description: The number on the reader's card.}
      required: [card]
    result: {loans: [], fees: 0}
  - name: renew_loan
    description: Tries to renew one loan, and says whether that worked.
    parameters:
      type: object
      properties:
        card: {type: string}
        title: {type: string}
      required: [card, title]
    result: {renewed: false, reason: There is no such loan on this card.}
  - name: call_librarian
    description: Hands the conversation to a librarian.
    parameters:
      type: object
      properties:
        reason: {type: string}
      required: [reason]
    result: A librarian will join this chat within ten minutes.
