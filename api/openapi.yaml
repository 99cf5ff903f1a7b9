openapi: 3.1.0
info:
  title: Vergence
  version: "1"
paths:
  /v1/health:
    get:
      responses:
        "200": {description: The service is up.}
