references:
  - id: wicken
    type: book
    title: Reed roofs of the old harbours
    author: [{family: Wicken, given: Sam}]
    issued: {date-parts: [[2020]]}
