openapi: 3.1.0
info:
  title: Vergence
  version: "1"
  description: |
    Scores the viewing comfort of stereo clips and live feeds, and verifies views against models.

    Disparity is x_right - x_left as the viewer sees it, in percent of one eye's width; negative is in front of the
    screen. Options have the same names as query parameters, form fields and JSON members, and named values ignore
    letter case. An option that is unknown, repeated or out of range is a 400 that names it. Every GET also takes HEAD.
servers:
  - url: /
security:
  - token: []
  - session: []

paths:
  /v1/jobs:
    post:
      operationId: submitJob
      summary: Submit a clip, a pair of eyes or a live feed
      description: >-
        A 202 means that the job and its uploads are on disk. Any option may go in the query instead. With `previous`,
        the options for judging default to that job's, except `shift_percent`.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: options, in: query, explode: true, schema: {$ref: "#/components/schemas/JobOptions"}}
      requestBody:
        content:
          multipart/form-data:
            schema: {$ref: "#/components/schemas/JobOptions"}
            encoding:
              clip: &file {contentType: application/octet-stream}
              left: *file
              right: *file
              edit: *file
          application/json:
            schema: {$ref: "#/components/schemas/JobOptions"}
          application/x-www-form-urlencoded:
            schema: {$ref: "#/components/schemas/JobOptions"}
          "*/*":
            schema: {description: The clip itself. The option `name` gives its file name.}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: &problem {$ref: "#/components/responses/Problem"}
    get:
      operationId: listJobs
      summary: List jobs, newest first
      description: A page has 50 jobs unless `limit` says otherwise, and at most 500.
      parameters:
        - &page_query {$ref: "#/components/parameters/Page"}
        - {name: filter, in: query, explode: true, schema: {$ref: "#/components/schemas/ListOptions"}}
      responses:
        "200":
          description: A page of jobs.
          content:
            application/json:
              schema:
                type: object
                required: [jobs, next]
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
                  next: &next {type: [integer, "null"], description: The `from` of the next page.}
        "304": &unchanged {$ref: "#/components/responses/Unchanged"}
        default: *problem

  /v1/verifications:
    post:
      operationId: submitVerification
      summary: Verify a view against a model
      description: Needs `image`, and either `model` with `cameras`, or `features`. Each is an upload or a path.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: options, in: query, explode: true, schema: {$ref: "#/components/schemas/VerificationOptions"}}
      requestBody:
        content:
          multipart/form-data:
            schema: {$ref: "#/components/schemas/VerificationOptions"}
            encoding: {image: *file, model: *file, cameras: *file, features: *file, visibility: *file}
          application/json:
            schema: {$ref: "#/components/schemas/VerificationOptions"}
          "*/*":
            schema: {description: The image itself.}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: *problem

  /v1/jobs/{id}:
    parameters:
      - &id {$ref: "#/components/parameters/Id"}
    get:
      operationId: getJob
      summary: Read a job, wait for its end, or score it for another screen
      parameters:
        - {name: waiting, in: query, explode: true, schema: {$ref: "#/components/schemas/WaitOptions"}}
        - &judge_query {$ref: "#/components/parameters/Judge"}
        - &corrected_query {$ref: "#/components/parameters/Corrected"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "304": *unchanged
        default: *problem
    delete:
      operationId: deleteJob
      summary: Remove a job and all that it stored, stopping it if need be
      responses:
        "204": {description: It is gone.}
        default: *problem

  /v1/jobs/{id}/stop:
    parameters: [*id]
    post:
      operationId: stopJob
      summary: End a job and keep what it measured
      description: A live job becomes `done`, and any other `cancelled`. One that has ended stays as it is.
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: *problem

  /v1/jobs/{id}/retry:
    parameters: [*id]
    post:
      operationId: retryJob
      summary: Run a failed or cancelled job again
      description: >-
        The job keeps its id and options, loses its results, and starts from its first frame. Its sources must be paths
        that still exist, or uploads that were kept; otherwise the reply is a 409, and nothing changes.
      responses:
        "202": {$ref: "#/components/responses/Job"}
        default: *problem

  /v1/jobs/{id}/renders:
    parameters: [*id]
    post:
      operationId: submitRender
      summary: Write a job's source with its corrections applied, and measure the result
      description: >-
        The job must be a clip that is done. The reply is a 409 if its source is gone or has changed, or was an upload
        without `keep_source`. The options for judging default to the job's own. Any option may go in the query instead.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: options, in: query, explode: true, schema: {$ref: "#/components/schemas/RenderOptions"}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RenderRequest"}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/RenderOptions"}
            encoding: {corrections: *file}
      responses:
        "202": {$ref: "#/components/responses/Accepted"}
        default: *problem

  /v1/jobs/{id}/output:
    parameters: [*id]
    get:
      operationId: getRenderOutput
      summary: The clip that a render wrote
      description: It is there as soon as it is written, while it is still measured. Until then the reply is a 409.
      parameters:
        - {name: file, in: query, explode: true, schema: {$ref: "#/components/schemas/OutputOptions"}}
        - &range {$ref: "#/components/parameters/Range"}
        - &if_range {$ref: "#/components/parameters/IfRange"}
      responses:
        "200": {description: The file., content: {"*/*": {}}}
        "206": &part {description: The bytes that Range asks for., content: {"*/*": {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/applied-corrections:
    parameters: [*id]
    get:
      operationId: getAppliedCorrections
      summary: The plan that a render applies, with what was predicted of it
      responses:
        "200":
          description: The plan.
          content: {application/json: {schema: {$ref: "#/components/schemas/Corrections"}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/prediction:
    parameters: [*id]
    get:
      operationId: checkPrediction
      summary: Compare what a render measures with what its plan predicted
      description: The render must be done (409).
      responses:
        "200":
          description: The comparison.
          content:
            application/json:
              schema:
                type: object
                required: [predicted_verdict, as_predicted, unpredicted]
                properties:
                  predicted_verdict: {enum: [pass, warn, fail]}
                  as_predicted: {type: boolean}
                  unpredicted:
                    description: The findings that overlap no predicted one of their type.
                    type: array
                    items: {$ref: "#/components/schemas/Finding"}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/subtitles:
    parameters: [*id]
    post:
      operationId: placeSubtitles
      summary: Give each cue of an SRT or WebVTT file a depth just in front of what it covers
      description: The job must have ended, and not be live (409). The file has at most 8 MB and 50,000 cues.
      parameters:
        - {name: placing, in: query, explode: true, schema: {$ref: "#/components/schemas/SubtitleOptions"}}
        - &region_query {$ref: "#/components/parameters/Region"}
        - *judge_query
        - *corrected_query
      requestBody:
        content:
          multipart/form-data:
            schema: {$ref: "#/components/schemas/SubtitleOptions"}
            encoding: {subtitles: *file}
          "*/*":
            schema: {description: The file itself.}
      responses:
        "200":
          description: The cues; with `format=xml`, a SubtitleReel of SMPTE ST 428-7:2014 with `Zposition`.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Subtitles"}}
            application/xml: {}
        default: *problem

  /v1/jobs/{id}/frames:
    parameters: [*id]
    get:
      operationId: listFrames
      summary: Read frames, also while the job runs
      description: >-
        A page has 1000 frames unless `limit` says otherwise. With `region`, a frame's `near` and `far` are those proven
        in that part of the left eye, or null where nothing is, and its `median` is null.
      parameters: [*page_query, *region_query, *judge_query, *corrected_query]
      responses:
        "200":
          description: A page of frames.
          content:
            application/json:
              schema:
                type: object
                required: [frames, next, viewing]
                properties:
                  next: *next
                  viewing: {$ref: "#/components/schemas/Viewing"}
                  frames: {type: array, items: {$ref: "#/components/schemas/Frame"}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/frames/{index}/{image}:
    parameters:
      - *id
      - &index {name: index, in: path, required: true, schema: {type: integer, minimum: 0}}
      - name: image
        in: path
        required: true
        schema:
          enum: [zones.png, zones.jpg, depth.png, depth.jpg, anaglyph.png, anaglyph.jpg, left.jpg, right.jpg]
    get:
      operationId: getFrameImage
      summary: Draw a frame from what was stored
      description: >
        Zones are the left eye tinted by zone. With `overlay=false` they are the bare map: comfortable #00ff00,
        uncomfortable #ffff00, divergent #ff0000, and not measured #000000.
      parameters:
        - *judge_query
        - *corrected_query
        - {name: drawing, in: query, explode: true, schema: {$ref: "#/components/schemas/ImageOptions"}}
      responses:
        "200": {description: The image., content: {image/png: {}, image/jpeg: {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/frames/{index}/disparity.png:
    parameters: [*id, *index]
    get:
      operationId: getDisparity
      summary: A frame's disparity as numbers
      description: >-
        16-bit grey, at the stored map's size. The disparity in percent is (value - 32768) / 500, and the value is 0
        where nothing was measured.
      parameters: [*judge_query, *corrected_query]
      responses: &png
        "200": {description: The image., content: {image/png: {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/proxy.webm:
    parameters: [*id]
    get:
      operationId: getProxy
      summary: The stored eyes as a video that a browser plays
      description: >-
        VP8, side by side with the left eye first, of the frames stored so far. `from` and `limit` choose some, and so
        keep the file the same while a job runs. A still, or a job that release 1.0 measured, has none (404).
      parameters: [*page_query, *range, *if_range]
      responses:
        "200":
          description: The video.
          headers:
            Vergence-First-Frame:
              description: The index of its first frame, which is the key frame at or before `from`.
              schema: {type: integer}
          content: {video/webm: {}}
        "206": *part
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/timeline:
    parameters: [*id]
    get:
      operationId: getTimeline
      summary: Read extremes by bucket, so that one bad frame shows at any zoom
      parameters:
        - *page_query
        - {name: span, in: query, explode: true, schema: {$ref: "#/components/schemas/TimelineOptions"}}
        - *judge_query
        - *corrected_query
      responses:
        "200":
          description: At most `buckets` buckets (default 1000), from frame `from` to frame `to`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Timeline"}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/events:
    parameters: [*id]
    get:
      operationId: streamEvents
      summary: Follow a job as server-sent events
      description: >
        A `frame` event holds a Frame, and has its index as its id. A `state` event holds the Job, at each change and
        about once a second. `end` follows the last state. The stream starts after `Last-Event-ID`, or at `from`, or
        else at frame 0; a running live job starts at its newest frame. `limit` ends it after that many frames.
      parameters:
        - {name: Last-Event-ID, in: header, schema: {type: integer, minimum: 0}}
        - *page_query
        - *judge_query
      responses:
        "200": {description: The events., content: {text/event-stream: {}}}
        default: *problem

  /v1/jobs/{id}/report:
    parameters: [*id]
    get:
      operationId: getReport
      summary: Read the verdict, shots, findings and advice, or a verification's result
      parameters:
        - *judge_query
        - *corrected_query
        - &recent_query {name: recent, in: query, explode: true, schema: {$ref: "#/components/schemas/RecentOptions"}}
        - &second_screen_query {$ref: "#/components/parameters/SecondScreen"}
      responses:
        "200":
          description: The report.
          content:
            application/json:
              schema:
                anyOf: [{$ref: "#/components/schemas/Report"}, {$ref: "#/components/schemas/VerificationReport"}]
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/advice:
    parameters: [*id]
    get:
      operationId: getAdvice
      summary: Read advice from the last few seconds, with peak hold
      parameters: [*judge_query, *corrected_query, *recent_query]
      responses:
        "200":
          description: The advice.
          content: {application/json: {schema: {$ref: "#/components/schemas/RecentAdvice"}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/report.html:
    parameters: [*id]
    get:
      operationId: getPage
      summary: The report as one page
      parameters: [*judge_query, *corrected_query, *second_screen_query]
      responses: &page
        "200": {description: The page., content: {text/html: {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/waivers:
    parameters: [*id]
    get:
      operationId: listWaivers
      summary: List a job's waivers, each with its state on this display
      parameters: [*judge_query, *corrected_query]
      responses:
        "200":
          description: The waivers, withdrawn ones too.
          content:
            application/json:
              schema:
                type: object
                required: [waivers]
                properties:
                  waivers: {type: array, items: {$ref: "#/components/schemas/Waiver"}}
        "304": *unchanged
        default: *problem
    post:
      operationId: waive
      summary: Sign off one type of finding over some frames, up to a value
      description: >-
        The options for judging say which display `up_to` is for. Any option may go in the query instead. If the same
        token has signed the same waiver, and it is in force, the answer is that one.
      parameters:
        - {name: options, in: query, explode: true, schema: {$ref: "#/components/schemas/WaiverOptions"}}
      requestBody:
        content:
          application/json: &waiver_body {schema: {$ref: "#/components/schemas/WaiverOptions"}}
          application/x-www-form-urlencoded: *waiver_body
          multipart/form-data: *waiver_body
      responses:
        "201":
          description: The waiver is on disk, and the job's verdict follows it.
          content: {application/json: {schema: {$ref: "#/components/schemas/Waiver"}}}
        default: *problem

  /v1/jobs/{id}/waivers/{name}:
    parameters:
      - *id
      - {name: name, in: path, required: true, description: The waiver's `id`., schema: {type: string, format: uuid}}
    delete:
      operationId: withdrawWaiver
      summary: Withdraw a waiver, and its copies in later versions
      responses:
        "204": {description: It no longer counts. Its record stays.}
        default: *problem

  /v1/jobs/{id}/comparison:
    parameters: [*id]
    get:
      operationId: compareVersions
      summary: List findings as fixed, new and remaining
      description: Against the job's `previous`, or the one given here. With neither it is a 409; with one that was deleted, a 410.
      parameters:
        - *judge_query
        - {name: version, in: query, explode: true, schema: {$ref: "#/components/schemas/PreviousOptions"}}
      responses:
        "200":
          description: The comparison.
          content: {application/json: {schema: {$ref: "#/components/schemas/Comparison"}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/{export}:
    parameters:
      - *id
      - name: export
        in: path
        required: true
        schema: {enum: [frames.csv, shots.csv, findings.csv, markers.edl]}
    get:
      operationId: getExport
      summary: Export the report
      parameters: [*judge_query, *corrected_query]
      responses:
        "200": {description: The document., content: {text/csv: {}, text/plain: {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/corrections:
    parameters: [*id]
    get:
      operationId: getCorrections
      summary: Solve one plan of corrections for the whole clip, and predict the verdict after it
      parameters: [*judge_query]
      responses:
        "200":
          description: The plan.
          content: {application/json: {schema: {$ref: "#/components/schemas/Corrections"}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/corrections.csv:
    parameters: [*id]
    get:
      operationId: getCorrectionsCsv
      summary: The plan as CSV
      parameters: [*judge_query]
      responses:
        "200": {description: The document., content: {text/csv: {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/corrections.nk:
    parameters: [*id]
    get:
      operationId: getNukeScript
      summary: The plan as a Nuke script
      parameters: [*judge_query]
      responses:
        "200": {description: The document., content: {text/plain: {}}}
        "304": *unchanged
        default: *problem

  /v1/jobs/{id}/overlay.png:
    parameters: [*id]
    get:
      operationId: getOverlay
      summary: A verification's best hypothesis, drawn over the view
      responses: *png

  /v1/jobs/{id}/overlay-{index}.png:
    parameters: [*id, *index]
    get:
      operationId: getHypothesisOverlay
      summary: A verification's hypothesis, by its index in the report, drawn over the view
      responses: *png

  /v1/jobs/{id}/view.png:
    parameters: [*id]
    get:
      operationId: getView
      summary: The view that was verified
      responses: *png

  /v1/jobs/{id}/visibility.json:
    parameters: [*id]
    get:
      operationId: getVisibility
      summary: Which features a verification saw, to give as `visibility` to the next
      responses:
        "200":
          description: The record of visibility.
          content: {application/json: {schema: {$ref: "#/components/schemas/Visibility"}}}
        "304": *unchanged
        default: *problem

  /v1/batches:
    get:
      operationId: listBatches
      summary: List batches, newest first
      parameters: [*page_query]
      responses:
        "200":
          description: A page of batches. Each job counts by its own verdict, for the screen that it was submitted for.
          content:
            application/json:
              schema:
                type: object
                required: [batches, next]
                properties:
                  batches:
                    type: array
                    items:
                      type: object
                      required: [name, jobs, counts, updated_at]
                      properties:
                        name: {type: string}
                        jobs: {type: integer}
                        counts: {$ref: "#/components/schemas/BatchCounts"}
                        updated_at: {type: string, format: date-time}
                  next: *next
        "304": *unchanged
        default: *problem

  /v1/batches/{label}:
    parameters:
      - &label {name: label, in: path, required: true, schema: {type: string, maxLength: 200}}
    get:
      operationId: getBatch
      summary: Judge every job of a batch, with each failing shot's reasons
      parameters: [*judge_query, *corrected_query, *second_screen_query]
      responses:
        "200":
          description: The batch.
          content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
        "304": *unchanged
        default: *problem

  /v1/batches/{label}/report.html:
    parameters: [*label]
    get:
      operationId: getBatchPage
      summary: The same, as one page for the producer
      parameters: [*judge_query, *corrected_query, *second_screen_query]
      responses: *page

  /v1/screens:
    get:
      operationId: listScreens
      summary: The presets that `screen` names
      responses:
        "200":
          description: The first is the default.
          content:
            application/json:
              schema:
                type: object
                required: [screens]
                properties:
                  screens:
                    type: array
                    items:
                      type: object
                      required: [name, viewing]
                      properties:
                        name: {type: string}
                        viewing: {$ref: "#/components/schemas/Viewing"}
        "304": *unchanged
        default: *problem

  /v1/profiles:
    get:
      operationId: listProfiles
      summary: The limits that `profile` names
      responses:
        "200":
          description: The built-in profiles, and those in `profile_dir`.
          content:
            application/json:
              schema:
                type: object
                required: [profiles]
                properties:
                  profiles:
                    type: array
                    items:
                      type: object
                      required: [name, description, built_in, error]
                      properties:
                        name: {type: string}
                        description: {type: string}
                        built_in: {type: boolean}
                        error: {$ref: "#/components/schemas/MessageOrNull", description: Why it cannot be used.}
        "304": *unchanged
        default: *problem

  /v1/session:
    get:
      operationId: getSession
      summary: Say whose token this is
      responses:
        "200": {$ref: "#/components/responses/Session"}
        "304": *unchanged
        default: *problem
    post:
      operationId: signIn
      summary: Exchange the token in the Authorization header for a cookie
      responses:
        "200": {$ref: "#/components/responses/Session"}
        default: *problem
    delete:
      operationId: signOut
      summary: Clear the cookie
      responses:
        "204": {description: The browser is signed out.}
        default: *problem

  /v1/health:
    get:
      operationId: getHealth
      summary: Say that the service is up
      security: []
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema:
                type: object
                required: [status, version]
                properties:
                  status: {const: ok}
                  version: {type: string}
        "304": *unchanged
        default: *problem

  /v1/openapi.json:
    get:
      operationId: getDescription
      summary: This description
      responses:
        "200": {description: An OpenAPI document., content: {application/json: {}}}
        "304": *unchanged
        default: *problem

  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200": {description: In the text format., content: {text/plain: {}}}
        default: *problem

  /:
    get:
      operationId: getDashboard
      summary: The dashboard
      security: []
      parameters:
        - {name: token, in: query, description: Signs the browser in., schema: {type: string}}
      responses:
        "200": {description: The page., content: {text/html: {}}}
        "303": {description: "After `token`: to `/` with the cookie set, or to `/?sign_in=failed`."}
        "304": *unchanged
        default: *problem

  /assets/{name}:
    get:
      operationId: getAsset
      summary: One of the dashboard's files
      security: []
      parameters:
        - &asset {name: name, in: path, required: true, schema: {type: string}}
      responses: &asset_responses
        "200": {description: The file., content: {"*/*": {}}}
        "304": *unchanged
        default: *problem

  /assets/{folder}/{name}:
    get:
      operationId: getAssetInFolder
      summary: One of the dashboard's files
      security: []
      parameters:
        - {name: folder, in: path, required: true, schema: {type: string}}
        - *asset
      responses: *asset_responses

webhooks:
  jobEnded:
    post:
      operationId: jobEnded
      summary: Sent to a job's `webhook` when it ends
      security: []
      parameters:
        - name: Vergence-Signature
          in: header
          required: true
          description: "`sha256=`, then the body's HMAC-SHA256 under the webhook secret, in hexadecimal."
          schema: {type: string}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
      responses:
        2XX: {description: It was delivered.}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    session:
      type: apiKey
      in: cookie
      name: vergence_session
      description: Set by signing in. A change made with it must come from the service's own origin.

  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    Page: {name: page, in: query, explode: true, schema: {$ref: "#/components/schemas/PageOptions"}}
    Judge:
      name: judging
      in: query
      explode: true
      description: Each overrides the job's own, for this reply alone.
      schema: {$ref: "#/components/schemas/JudgeOptions"}
    Corrected: {name: preview, in: query, explode: true, schema: {$ref: "#/components/schemas/CorrectedOptions"}}
    SecondScreen: {name: second, in: query, explode: true, schema: {$ref: "#/components/schemas/SecondScreenOptions"}}
    Region: {name: part, in: query, explode: true, schema: {$ref: "#/components/schemas/RegionOptions"}}
    Range:
      name: Range
      in: header
      description: One range of bytes. One that starts past the end is a 416, and several give the whole.
      schema: {type: string}
    IfRange:
      name: If-Range
      in: header
      description: An ETag. Unless it is current, Range is ignored.
      schema: {type: string}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: The same key again gives the same job; with other options or files, it is a 409.
      schema: {type: string, minLength: 1, maxLength: 255}

  responses:
    Job:
      description: The job.
      content: &job {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
    Accepted:
      description: The job is on disk.
      headers:
        Location: {required: true, schema: {type: string}}
      content: *job
    Session:
      description: The token's name and rights.
      content:
        application/json:
          schema:
            type: object
            required: [name, read_only]
            properties:
              name: {type: string}
              read_only: {type: boolean}
    Unchanged:
      description: The ETag in If-None-Match is current.
    Problem:
      description: A refusal, as in RFC 9457.
      headers:
        Retry-After: {description: "Seconds, with 429 and 503.", schema: {type: integer}}
      content:
        application/problem+json:
          schema:
            type: object
            required: [type, title, status, code, detail]
            properties:
              type: {const: "about:blank"}
              title: {type: string}
              status: {type: integer}
              code: &code {type: string, description: "For programs, such as `bad-option`."}
              detail: &detail {type: string, description: The cause and the remedy.}

  schemas:
    Message: &message
      type: object
      required: [code, detail]
      properties: {code: *code, detail: *detail}
    MessageOrNull: {<<: *message, type: [object, "null"]}

    Job:
      type: object
      required: [id, name, kind, state, created_at, started_at, ended_at, options, progress, input, viewing, summary,
                 verdict, warnings, error]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        kind: {enum: [file, live, render, verification]}
        files:
          description: The name of each file, by its option. Empty for a feed.
          type: object
          additionalProperties: {type: string}
        batch: {type: [string, "null"]}
        edit: {type: [string, "null"], description: The name of its EDL.}
        previous: {type: [string, "null"], format: uuid, description: It may have been deleted since.}
        state: {enum: [queued, running, done, failed, cancelled]}
        created_at: {type: string, format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        options: {type: object, description: "As submitted, without uploads, and with secrets masked."}
        progress:
          type: object
          required: [frames_done, frames_total]
          properties:
            frames_done: {type: integer}
            frames_total: {type: [integer, "null"]}
            frames_per_s: {type: [number, "null"], description: While it runs.}
            time_left_s: {type: [number, "null"], description: "While it runs; for a render, of its stage."}
            stage: {enum: [writing, measuring], description: Of a running render.}
            frames_written: {type: integer, description: By a render. Its `frames_done` are those measured.}
        input: {anyOf: [{$ref: "#/components/schemas/Input"}, {$ref: "#/components/schemas/VerificationInput"}]}
        viewing: {$ref: "#/components/schemas/Viewing"}
        summary: {anyOf: [{$ref: "#/components/schemas/Summary"}, {type: "null"}]}
        verdict: {enum: [pass, warn, fail, null], description: Null until it has ended and has been judged.}
        reasons: &reasons
          description: Why it does not pass, failures first. A job's are null without a verdict, or with one of release 1.0.
          type: [array, "null"]
          items:
            type: object
            required: [code, severity, detail]
            properties: {code: *code, severity: &severity {enum: [warn, fail]}, detail: *detail}
        measured:
          const: false
          description: Present only if it ended without a frame, so that its verdict says nothing about the clip.
        warnings: {type: array, items: {$ref: "#/components/schemas/Message"}}
        error: {$ref: "#/components/schemas/MessageOrNull", description: Why it failed.}
        waiting: {$ref: "#/components/schemas/Message", description: "What holds it up, such as a full disk."}
        best: {type: [string, "null"], description: A verification's best verified hypothesis.}
        live:
          type: object
          required: [signal, detail, frames_dropped, reading_age_s, oldest_frame]
          properties:
            signal: {enum: [connecting, live, stalled, lost, ended]}
            detail: {type: [string, "null"]}
            frames_dropped: {type: integer}
            reading_age_s: {type: [number, "null"], description: The age of the newest frame.}
            oldest_frame: {type: integer, description: Earlier frames have expired.}
        render:
          type: object
          required: [source_job, predicted_verdict, as_predicted, output]
          properties:
            source_job: {type: string, format: uuid, description: It may have been deleted since.}
            predicted_verdict: {enum: [pass, warn, fail]}
            as_predicted: {type: [boolean, "null"], description: Whether `verdict` is that. Null until it is done.}
            output:
              description: Null until it is written.
              type: [object, "null"]
              required: [files]
              properties:
                files:
                  description: One name, or the left eye's and the right's. A sequence's has `%06d`.
                  type: array
                  items: {type: string}
                codec: {type: string}
                bit_depth: {type: integer}
                bytes: {type: integer}
                first_number: {type: integer, description: Of a sequence.}
                count: {type: integer, description: The frames of a sequence.}
                notes:
                  description: What could not be kept as it was. They have no bearing on the verdict.
                  type: array
                  items: {$ref: "#/components/schemas/Message"}
        webhook:
          type: object
          required: [state, attempts, detail]
          properties:
            state: {enum: [pending, delivered, failed]}
            attempts: {type: integer}
            detail: {type: [string, "null"], description: Why the last attempt failed.}

    Input:
      description: What was read; null until that is known. A live job has nothing about its length or timecode.
      type: [object, "null"]
      required: [layout, layout_from, eye_width, eye_height]
      properties:
        layout:
          enum: [sbs, tb, frame-packed, frame-alternate, row-interleaved, column-interleaved, separate, multiview]
        layout_from:
          description: "`files` and `feeds` are `left` and `right`; `tracks` is one file with a picture for each eye."
          enum: [request, tag, content, files, feeds, tracks]
        right_eye_first: {type: boolean, description: "The first half, line, frame or file is read as the right eye."}
        projection: {enum: [flat, equirect180], description: "Absent from a job of release 1.0, which is flat."}
        eye_width: {type: integer, description: "For VR180, of the remapped eye."}
        eye_height: {type: integer}
        source_eye_width: {type: integer, description: "For VR180, in the file."}
        source_eye_height: {type: integer}
        measured_fov_deg:
          description: For VR180, the part that is measured. Percent of the remapped eye is linear in these angles.
          type: object
          required: [horizontal, vertical]
          properties: {horizontal: {type: number}, vertical: {type: number}}
        disparity_adjustment_percent: {type: number, description: "Apple's, if the file has one. Positive is farther."}
        baseline_mm: {type: number, description: If the file gives it.}
        fov_deg: {type: number, description: "Horizontal, if the file gives it."}
        pixel_aspect: {type: number, description: 2 for half side by side; 0.5 for half top-bottom.}
        other_pixel_aspect:
          description: Present if full or half packing was a guess. The pixel aspect under the other reading.
          type: number
        frame_rate: {type: number, description: Pairs a second.}
        frame_rate_exact: {type: string, description: Such as 30000/1001.}
        variable_frame_rate: {type: boolean}
        interlaced: {type: boolean}
        codec: {type: string}
        bit_depth: {type: integer}
        transfer: {enum: [pq, hlg, linear], description: Absent for any other.}
        duration_s: {type: number, description: "Of the part that is measured, as are the next four."}
        first_frame: {type: integer, description: The source's own number.}
        last_frame: {type: integer}
        start_timecode: {type: string}
        end_timecode: {type: string}

    Viewing:
      type: object
      required: [screen_width_m, viewing_distance_m, eye_separation_mm, k, shift_percent, limits_percent]
      properties:
        screen: {type: [string, "null"], description: The preset; null for a width or distance of your own.}
        screen_width_m: &flat_only {type: [number, "null"], description: Null for a headset.}
        viewing_distance_m: *flat_only
        fov_deg: {type: [number, "null"], description: For a headset.}
        eye_separation_mm: {type: number}
        k: {type: number}
        shift_percent: {type: number}
        shift_from: {enum: [file, option, null], description: "`file` is its disparity adjustment."}
        corrected: {const: true, description: Present if this is the clip as predicted after its corrections.}
        limits_percent: &limits
          description: >
            Between `near` and `far` is comfortable; from `divergence` on, the eyes turn outward. A headset's are null
            until the field of view is known.
          type: object
          required: [near, far, divergence]
          properties: {near: &limit {type: [number, "null"]}, far: *limit, divergence: *limit}
        limits_deg: {<<: *limits, description: "The same in degrees, for a headset."}
        near_limit_m: {type: [number, "null"], description: "For a headset, the nearest comfortable distance."}

    Score: {type: [number, "null"], minimum: 0, maximum: 100, description: 100 (cvr + k ncvr).}
    Zones:
      description: "Shares of the active picture: comfortable, uncomfortable and divergent."
      type: [object, "null"]
      required: [cvr, ncvr, div]
      properties:
        cvr: &share {type: number, minimum: 0, maximum: 1}
        ncvr: *share
        div: *share
    Disparity:
      description: >
        A frame's `near` and `far` are the nearest and farthest things that both eyes prove, however small. Over many
        frames they are the extremes of those, and `median` is the median of the medians. The planned shift is included.
      type: [object, "null"]
      required: [near, median, far]
      properties:
        near: &null_in_region {type: [number, "null"], description: Null only with `region`.}
        median: *null_in_region
        far: *null_in_region

    DisparityDeg:
      description: For a headset, the same as angles. Zero is infinity, and negative is nearer.
      $ref: "#/components/schemas/Disparity"
    Nearest:
      description: For a headset, how far away the nearest thing appears. Null is infinity, or not measured.
      type: [number, "null"]

    Summary:
      type: object
      required: [score, zones, disparity_percent, confidence, lowest_score, lowest_frame, frames, frames_scored]
      properties: &summary
        score: {$ref: "#/components/schemas/Score"}
        zones: {$ref: "#/components/schemas/Zones"}
        disparity_percent: {$ref: "#/components/schemas/Disparity"}
        disparity_deg: {$ref: "#/components/schemas/DisparityDeg"}
        nearest_m: {$ref: "#/components/schemas/Nearest"}
        confidence: &confidence {type: [number, "null"], minimum: 0, maximum: 1}
        low_confidence:
          description: Confidence is under 0.4, so figures are rough. Absent from a job that release 1.0 finished.
          type: boolean
        lowest_score: {$ref: "#/components/schemas/Score"}
        lowest_frame: {type: [integer, "null"]}
        frames: {type: integer}
        frames_scored: {type: integer}

    Rig:
      description: The right eye against the left, about the centre. Positive is lower, clockwise and larger.
      type: [object, "null"]
      required: [vertical_percent, rotation_deg, zoom_percent, keystone_percent]
      properties: &rig_axes
        vertical_percent: {type: [number, "null"], description: Of the eye's height.}
        vertical_deg: {type: [number, "null"], description: "The same as an angle, for a headset."}
        rotation_deg: {type: [number, "null"]}
        zoom_percent: {type: [number, "null"]}
        keystone_percent:
          description: >
            The vertical disparity at the corners from toed-in cameras, in percent of the eye's height. Positive: the
            right eye is taller at its right side. Null for frames that release 1.0 measured.
          type: [number, "null"]
        keystone_deg: {type: [number, "null"], description: "The same as an angle, for a headset."}

    Frame:
      type: object
      required: [index, source_frame, time_s, timecode, confidence, score, zones, disparity_percent, rig]
      properties:
        index: {type: integer, description: From 0.}
        source_frame: {type: integer, description: Its number in the clip or sequence.}
        time_s: {type: number}
        timecode: {type: string}
        received_s: {type: number, description: "When a live frame arrived, in seconds since 1970."}
        confidence: *confidence
        score: {$ref: "#/components/schemas/Score"}
        zones: {$ref: "#/components/schemas/Zones"}
        disparity_percent: {$ref: "#/components/schemas/Disparity"}
        disparity_deg: {$ref: "#/components/schemas/DisparityDeg"}
        nearest_m: {$ref: "#/components/schemas/Nearest"}
        rig: {$ref: "#/components/schemas/Rig"}
        reason: {type: string, description: "Why it has no score, such as `black`."}

    Timeline:
      type: object
      required: [oldest_frame, frames_total, viewing, buckets]
      properties:
        oldest_frame: {type: integer}
        frames_total: {type: integer, description: The frames measured so far.}
        viewing: {$ref: "#/components/schemas/Viewing"}
        buckets:
          type: array
          items:
            type: object
            required: [first_frame, last_frame, timecode, frames_scored, lowest_score, highest_score, lowest_frame,
                       disparity_percent]
            properties:
              first_frame: {type: integer}
              last_frame: {type: integer}
              timecode: {type: string, description: Of its first frame.}
              frames_scored: {type: integer}
              lowest_score: {$ref: "#/components/schemas/Score"}
              highest_score: {$ref: "#/components/schemas/Score"}
              lowest_frame: {type: [integer, "null"]}
              disparity_percent: {$ref: "#/components/schemas/Disparity"}
              disparity_deg: {$ref: "#/components/schemas/DisparityDeg"}
              nearest_m: {$ref: "#/components/schemas/Nearest"}

    Report:
      type: object
      required: [verdict, reasons, counts, first_frame, last_frame, first_timecode, last_timecode, viewing, profile,
                 findings, summary, advice, shots]
      properties:
        verdict: {enum: [pass, warn, fail]}
        reasons: *reasons
        counts: &report_counts
          type: object
          required: [findings, shots]
          properties:
            waived: {type: integer, description: "Findings that are in `findings.total`, but not in its `fail` or `warn`."}
            findings: &counts
              type: object
              required: [total, fail, warn]
              properties: {total: {type: integer}, fail: {type: integer}, warn: {type: integer}}
            shots: *counts
        first_frame: {type: [integer, "null"]}
        last_frame: {type: [integer, "null"]}
        first_timecode: {type: [string, "null"]}
        last_timecode: {type: [string, "null"]}
        viewing: {$ref: "#/components/schemas/Viewing"}
        profile: {$ref: "#/components/schemas/Profile"}
        findings: &findings
          {description: Worst first., type: array, maxItems: 2000, items: {$ref: "#/components/schemas/Finding"}}
        summary: {$ref: "#/components/schemas/Summary"}
        advice: {$ref: "#/components/schemas/Advice"}
        shots: {description: In order., type: array, maxItems: 5000, items: {$ref: "#/components/schemas/Shot"}}
        waivers: {type: array, items: {$ref: "#/components/schemas/Waiver"}}
        outages:
          description: Where a live feed was lost.
          type: array
          items:
            type: object
            required: [before_frame, seconds]
            properties: {before_frame: {type: integer}, seconds: {type: number}}
        second: {$ref: "#/components/schemas/Report", description: For `second_screen`.}
        overall_verdict: &overall {enum: [pass, warn, fail, null], description: "With `second`, the worse of the two."}

    Waiver:
      type: object
      required: [id, type, first_frame, last_frame, up_to, unit, note, by, created_at]
      properties:
        id: {type: string, format: uuid, description: Its copies in later versions have the same.}
        type: {$ref: "#/components/schemas/FindingType"}
        first_frame: {type: [integer, "null"], description: Null if it was carried over and has no place here.}
        last_frame: {type: [integer, "null"]}
        first_timecode: {type: [string, "null"]}
        last_timecode: {type: [string, "null"]}
        timecode_rate:
          description: Labels a second in its timecodes. Carried to a clip of another rate, it has no place, and is `unused`.
          type: integer
        shot_name: {type: [string, "null"]}
        up_to: {type: [number, "null"], description: Null for a fault that is simply there or not.}
        unit: {type: [string, "null"]}
        note: {type: string}
        by: {type: [string, "null"], description: The token's name.}
        created_at: {type: string, format: date-time}
        carried_from: {type: [string, "null"], format: uuid, description: The earlier version that it was copied from.}
        withdrawn_at: {type: [string, "null"], format: date-time}
        withdrawn_by: {type: [string, "null"]}
        state:
          description: In a list of waivers. With `lapsed`, a finding on its frames is worse than was signed.
          enum: [applied, lapsed, unused, withdrawn]
        thumbnails:
          description: Of its first, middle and last frames, by which it carries over without an edit. Absent from a finding's.
          type: array
          items: {type: [string, "null"]}
        shots:
          description: The edit's shots that it was signed on, by which it carries over. Absent from a finding's.
          type: array
          items:
            type: object
            properties:
              name: {type: [string, "null"]}
              repeated: {type: boolean, description: Another shot has the same name.}
              record_in: {type: string}
              record_out: {type: string}
              source_in: {type: string}
              first_timecode: {type: string}
              last_timecode: {type: string}

    FailingShots:
      type: array
      items:
        type: object
        required: [number, name, first_frame, last_frame, first_timecode, last_timecode, verdict, reasons]
        properties:
          number: {type: integer}
          name: {type: [string, "null"]}
          first_frame: {type: integer}
          last_frame: {type: integer}
          first_timecode: {type: string}
          last_timecode: {type: string}
          verdict: *severity
          reasons: {type: array, items: {type: string}}

    Comparison:
      description: Both versions are judged for the same display and profile.
      type: object
      required: [previous, current, viewing, profile, counts, fixed, new, remaining, unchecked]
      properties:
        previous: &version
          type: object
          required: [id, name, verdict, reasons, counts, failing_shots]
          properties:
            id: {type: string, format: uuid}
            name: {type: string}
            verdict: {enum: [pass, warn, fail]}
            reasons: *reasons
            counts: *report_counts
            failing_shots: {$ref: "#/components/schemas/FailingShots"}
        current: *version
        viewing: {$ref: "#/components/schemas/Viewing"}
        profile: {type: string}
        counts:
          type: object
          properties: {fixed: {type: integer}, new: {type: integer}, remaining: {type: integer}, unchecked: {type: integer}}
        fixed: {<<: *findings, description: As they were in the previous version.}
        new: *findings
        remaining: *findings
        unchecked: {<<: *findings, description: "Those of the previous version, where this one was not measured."}

    BatchCounts:
      type: object
      required: [pass, warn, fail, pending]
      properties: {pass: {type: integer}, warn: {type: integer}, fail: {type: integer}, pending: {type: integer}}

    Batch:
      description: >-
        It passes only if every job has ended and passes. Here and in the list of batches, a job is left out if another
        of the batch names it as `previous`, unless that gives a `first_frame` or `last_frame` that differs from its own.
      type: object
      required: [name, verdict, reasons, counts, jobs]
      properties:
        name: {type: string}
        second:
          type: object
          properties: &batch_totals
            verdict: {enum: [pass, warn, fail]}
            reasons: *reasons
            counts: {$ref: "#/components/schemas/BatchCounts"}
        <<: *batch_totals
        overall_verdict: *overall
        jobs:
          type: array
          items:
            type: object
            required: [id, name, state, verdict, reasons, counts, viewing, profile, failing_shots]
            properties:
              id: {type: string, format: uuid}
              name: {type: string}
              state: {enum: [queued, running, done, failed, cancelled]}
              profile: {type: string}
              second:
                type: object
                properties: &batch_row
                  verdict: {enum: [pass, warn, fail, null], description: Null until it has ended.}
                  reasons: *reasons
                  counts: {<<: *report_counts, type: [object, "null"]}
                  viewing: {$ref: "#/components/schemas/Viewing"}
                  failing_shots: {$ref: "#/components/schemas/FailingShots"}
              <<: *batch_row
              overall_verdict: *overall

    FindingType:
      description: A report's `profile.rules` lists every type. A later release may add more.
      type: string
      pattern: "^[a-z0-9]+(-[a-z0-9]+)*$"
      examples: [too-near, window-violation, out-of-sync]

    Profile:
      type: object
      required: [name, description, rules]
      properties:
        name: {type: string}
        description: {type: string}
        rules:
          type: array
          items:
            type: object
            required: [type, title, unit, warn, fail, allow_s, fail_after_s]
            properties:
              type: {$ref: "#/components/schemas/FindingType"}
              title: {type: string}
              unit: &unit
                description: Null for a fault that is simply there or not. A later release may add more units.
                type: [string, "null"]
                examples: [percent-of-width, percent-of-height, percent-of-area, percent-per-second, percent, degrees,
                           degrees-per-second, frames]
              warn: &threshold {type: [number, "null"], description: "On this screen. 0 is always, and null never."}
              fail: *threshold
              allow_s: {type: number}
              fail_after_s: {type: [number, "null"]}

    Finding:
      type: object
      required: [type, title, group, severity, shot, last_shot, first_frame, last_frame, worst_frame, first_timecode,
                 last_timecode, worst_timecode, duration_s, frames_over, value, limit, unit, sustained, part, place,
                 confirmed, doubtful, detail, fix, shot_name, waiver]
      properties:
        type: {$ref: "#/components/schemas/FindingType"}
        title: {type: string}
        group: {enum: [depth, rig, delivery]}
        severity: *severity
        shot: {type: [integer, "null"], description: The number of its first shot; null in a recent window.}
        last_shot: {type: [integer, "null"]}
        shot_name: &shot_name {type: [string, "null"], description: From the edit.}
        last_shot_name: *shot_name
        first_frame: {type: integer}
        last_frame: {type: integer}
        worst_frame: {type: integer}
        first_timecode: {type: string}
        last_timecode: {type: string}
        worst_timecode: {type: string}
        duration_s: {type: number}
        frames_over: {type: integer, description: How many of its frames are over the warning limit.}
        value: {type: [number, "null"], description: At the worst frame.}
        limit: {type: [number, "null"], description: "The one that the value passed, with the value's sign."}
        unit: *unit
        sustained: {type: boolean, description: It fails for how long it lasts.}
        part: {type: [string, "null"], description: "The side, eye, colour channel or reason that it concerns."}
        place:
          description: In shares of the left eye; null for the whole picture.
          type: [object, "null"]
          required: [x, y, width, height]
          properties: {x: {type: number}, y: {type: number}, width: {type: number}, height: {type: number}}
        confirmed: {type: [boolean, "null"], description: Whether the other eye's edges confirm a depth extreme.}
        doubtful: {type: boolean, description: "It may be a false match, so its value cannot fail it."}
        detail: {type: string}
        fix: {type: string}
        waiver:
          description: The one that covers it, so that it counts in no verdict.
          anyOf: [{$ref: "#/components/schemas/Waiver"}, {type: "null"}]
        previous_value: {type: [number, "null"], description: In a comparison's `remaining`.}
        previous_severity: *severity
        baseline_scale:
          description: If the shot is too deep for any shift, the share of the baseline to render it again at.
          type: [number, "null"]
        baseline_mm: {type: [number, "null"], description: "Likewise, if the option `baseline_mm` is given."}

    Shot:
      type: object
      required: [number, first_frame, last_frame, first_timecode, last_timecode, verdict, finding_types, score, zones,
                 disparity_percent, confidence, rig, advice]
      properties:
        <<: *summary
        number: {type: integer, description: From 1.}
        name: *shot_name
        first_frame: {type: integer}
        last_frame: {type: integer}
        first_timecode: {type: string}
        last_timecode: {type: string}
        verdict: {enum: [pass, warn, fail, null], description: Null if it has no score and no finding.}
        finding_types: {type: array, items: {$ref: "#/components/schemas/FindingType"}}
        rig:
          description: The median of its frames' rigs, weighted by confidence. Null if it has no score.
          type: [object, "null"]
          required: [vertical_percent, rotation_deg, zoom_percent, keystone_percent, spread]
          properties:
            <<: *rig_axes
            spread:
              description: >
                Half the range from the frames' 16th to their 84th percentile, or the noise that their confidence
                implies if that is more.
              $ref: "#/components/schemas/Rig"
        eye_order:
          description: With `unconfirmed`, the shot has too few depth edges to show that its eyes are not swapped.
          enum: [confirmed, unconfirmed, swapped]
        advice: {$ref: "#/components/schemas/Advice"}

    RigAdvice:
      type: object
      required: [range_used, baseline_scale, baseline_mm, near_target_percent, far_target_percent, converge_on_percent,
                 convergence_distance_m, convergence_basis, focal_length_mm, text]
      properties: &rig_advice
        range_used: {type: [number, "null"], description: The depth range over the allowed range.}
        baseline_scale: {type: [number, "null"], description: "Null for a flat picture, or if it is withheld."}
        baseline_mm: {type: [number, "null"]}
        near_target_percent: {type: number}
        far_target_percent: {type: number, description: Converge so that the farthest point sits here.}
        converge_on_percent: {type: [number, "null"], description: The present disparity of what to converge on.}
        convergence_distance_m: {type: [number, "null"]}
        convergence_basis: {enum: [present-convergence, far-at-infinity, cameras-parallel, null]}
        focal_length_mm: {type: [number, "null"], description: Instead of a new baseline.}
        text:
          type: object
          required: [rig, convergence]
          properties: {rig: {type: [string, "null"]}, convergence: {type: [string, "null"]}}

    Advice:
      description: Null if nothing was measured.
      type: [object, "null"]
      required: [baseline_scale, baseline_mm, far_target_percent, shot, shift_percent, shift_px, score_after_shift,
                 score_after_shot_shifts, fits_after_shift, widest_screen_m, withheld, text]
      properties:
        <<: *rig_advice
        shot: {type: [integer, "null"], description: "The deepest, which the advice for the rig is for."}
        shift_percent: {type: [number, "null"], description: From the footage as shot; positive is back.}
        shift_px: {type: [number, "null"]}
        shift_deg: {type: [number, "null"], description: For a headset.}
        shot_name: *shot_name
        disparity_adjustment_percent:
          description: For a whole clip whose file has an adjustment, on a flat screen. The best one to write into it.
          type: [number, "null"]
        score_after_shift: {$ref: "#/components/schemas/Score"}
        score_after_shot_shifts: {$ref: "#/components/schemas/Score"}
        fits_after_shift: {type: boolean, description: Near and far are then inside the allowed range by the margin.}
        widest_screen_m: {type: [number, "null"], description: "Null if no screen diverges, or if it is withheld."}
        withheld:
          description: Why every figure that rests on the depth is null. `text.caution` explains it.
          enum: [invalid-depth, low-confidence, null]
        text:
          description: The same, as sentences.
          type: object
          required: [caution, rig, convergence, shift, screen]
          properties:
            caution: {type: [string, "null"]}
            rig: {type: [string, "null"]}
            convergence: {type: [string, "null"]}
            shift: {type: [string, "null"]}
            screen: {type: [string, "null"]}
            adjustment: {type: [string, "null"]}

    RecentAdvice:
      type: object
      required: [window_s, first_frame, last_frame, next_frame, age_s, stale, viewing, profile, findings, peak, summary,
                 advice]
      properties:
        window_s: {type: number}
        first_frame: {type: [integer, "null"]}
        last_frame: {type: [integer, "null"]}
        next_frame: {type: integer, description: Give it as `peak_from` to reset the peaks.}
        age_s: {type: [number, "null"], description: Of a live job's newest frame.}
        stale: {type: boolean, description: "The feed has stalled, so the window is empty."}
        viewing: {$ref: "#/components/schemas/Viewing"}
        profile: {$ref: "#/components/schemas/Profile"}
        findings: *findings
        peak:
          type: [object, "null"]
          required: [first_frame, first_timecode, near_percent, far_percent, range_percent, advice]
          properties:
            first_frame: {type: integer}
            first_timecode: {type: string}
            near_percent: {type: number}
            far_percent: {type: number}
            range_percent: {type: number}
            near_deg: {type: number, description: "For a headset, as are the next two."}
            far_deg: {type: number}
            nearest_m: {$ref: "#/components/schemas/Nearest"}
            advice: {$ref: "#/components/schemas/RigAdvice"}
        summary: {$ref: "#/components/schemas/Summary"}
        advice: {$ref: "#/components/schemas/Advice"}

    Corrections:
      description: A plan. In an edited one only `shots` is read, and what a shot leaves out stays as it is.
      type: object
      required: [shots]
      properties:
        viewing: {$ref: "#/components/schemas/Viewing"}
        profile: {type: string}
        shots:
          description: A shot of the report is split where its eye order, lag, rig or colour takes a step.
          type: array
          items:
            type: object
            required: [first_frame, last_frame]
            properties:
              shot: {type: integer, description: Its number in the report. Not read.}
              shot_name: *shot_name
              first_timecode: {type: [string, "null"]}
              last_timecode: {type: [string, "null"]}
              note: {description: Your own; not read.}
              first_frame: {type: integer, minimum: 0}
              last_frame: {type: integer, minimum: 0}
              swap_eyes: {type: boolean}
              right_offset_frames:
                description: Left frame n is paired with right frame n + this.
                type: integer
                minimum: -60
                maximum: 60
              cuts_in_sync: {type: boolean, description: Keeps that offset from reaching into the next shot.}
              rig:
                description: What to do to the right eye, after any swap. The signs are those of a measured rig.
                type: object
                properties: *rig_axes
              gain:
                type: object
                properties: {red: {type: number}, green: {type: number}, blue: {type: number}}
              bars_percent:
                description: The source's black bars, inside which borders and masks lie.
                type: object
                properties:
                  left: {type: number}
                  right: {type: number}
                  top: {type: number}
                  bottom: {type: number}
              keys:
                description: Interpolated between, and held beyond. Shifts are from the footage as stored.
                type: array
                items:
                  type: object
                  required: [frame]
                  properties:
                    frame: {type: integer}
                    shift_percent: {type: number}
                    mask_left_percent: {type: number}
                    mask_right_percent: {type: number}
        predicted:
          type: object
          required: [verdict, reasons, counts, findings]
          properties:
            verdict: {enum: [pass, warn, fail]}
            reasons: *reasons
            counts: *report_counts
            findings: *findings

    Subtitles:
      type: object
      required: [file, viewing, region, margin_percent, warnings, cues]
      properties:
        file:
          type: object
          required: [format, encoding]
          properties: {format: {enum: [srt, webvtt]}, encoding: {type: string}}
        viewing: {$ref: "#/components/schemas/Viewing"}
        region: &subtitle_region
          type: object
          required: [x, y, width, height]
          properties: {x: {type: number}, y: {type: number}, width: {type: number}, height: {type: number}}
        margin_percent: {type: number}
        warnings:
          type: array
          items: {type: object, required: [code, detail], properties: {code: {type: string}, detail: {type: string}}}
        cues: {type: array, items: {$ref: "#/components/schemas/Cue"}}

    Cue:
      type: object
      required: [start_s, end_s, first_frame, last_frame, timecode, text, nearest_percent, nearest_frame,
                 disparity_percent, flags]
      properties:
        start_s: {type: number, description: As in the file.}
        end_s: {type: number}
        first_frame: {type: [integer, "null"], description: "The job's index; null if the cue is outside the job."}
        last_frame: {type: [integer, "null"]}
        timecode: {type: [string, "null"], description: Of the first frame.}
        text: {type: string, description: "Without markup, and with a line feed between lines."}
        nearest_percent: {type: [number, "null"], description: The nearest thing that it covers in any of its frames.}
        nearest_frame: {type: [integer, "null"]}
        disparity_percent: {type: [number, "null"], description: "Where to draw it; null if no frame of it is known."}
        disparity_deg: {type: [number, "null"], description: "The same as an angle, for a headset."}
        flags:
          type: array
          items: {enum: [too-near, outside-job, unmeasured, swapped-eyes, unproven, covers-nothing, moved-nearer]}
        region: *subtitle_region

    VerificationReport:
      type: object
      required: [best, input, settings, calibration, hypotheses]
      properties:
        best: {type: [string, "null"], description: "The verified hypothesis with the highest rank, if there is one."}
        input: {$ref: "#/components/schemas/VerificationInput"}
        settings:
          type: object
          required: [edge_scale, orientation_scale, max_shift_px]
          properties:
            edge_scale: {type: number}
            orientation_scale: {type: number}
            max_shift_px: {type: number}
            chance_correction: {type: boolean, description: Absent from a report that release 1.0 stored.}
        calibration:
          description: The scales that fit the best hypothesis, with their Kolmogorov-Smirnov D values.
          type: [object, "null"]
          required: [points, edge_scale, edge_d, orientation_scale, orientation_d]
          properties:
            points: {type: integer}
            edge_scale: {type: number}
            edge_d: {type: number}
            orientation_scale: {type: number}
            orientation_d: {type: number}
        hypotheses:
          description: One for each camera, in the order given.
          type: array
          items: {$ref: "#/components/schemas/Hypothesis"}

    VerificationInput:
      type: object
      required: [width, height, noise]
      properties:
        width: {type: integer}
        height: {type: integer}
        noise: {type: number, description: "The deviation of the view's noise, in 8-bit video levels."}

    Hypothesis:
      type: object
      required: [name, verified, rank, pass_share, features_expected, features_present, mean_shift_px, visibility_from,
                 features]
      properties:
        name: {type: string}
        verified: {type: boolean}
        rank: {type: integer, minimum: 1, description: By `pass_share`.}
        pass_share: {type: number, description: Of the points on expected features.}
        features_expected: {type: integer, description: Those that are expected and could be tested.}
        features_present: {type: integer, description: Among those.}
        mean_shift_px: {type: [number, "null"], description: How far the present features moved.}
        visibility_from: {enum: [faces, views, none]}
        features: {type: array, items: {$ref: "#/components/schemas/Feature"}}

    Feature:
      type: object
      required: [vertices, kind, expected_visible, present, pass_share, chance_share, shift_px, points_tested, paths]
      properties:
        name: {type: string, description: Only for features given in pixels.}
        vertices: &vertices {type: array, items: {type: integer, minimum: 1}, description: The OBJ's own numbers.}
        kind: {enum: [line, boundary, crease, silhouette, circle]}
        half: &half {enum: [near, far], description: Of a circle.}
        expected_visible: {type: boolean}
        present: {type: [boolean, "null"]}
        reason: {enum: [outside-picture, too-short], description: Why `present` is null.}
        pass_share: {type: [number, "null"]}
        chance_share: {type: [number, "null"], description: The share that passes 7 and 12 px to either side.}
        shift_px: {type: [number, "null"], description: Positive is to the right of its path.}
        points_tested: {type: integer}
        paths:
          description: Its part in the picture, as lines through [x, y] points. The top left pixel's centre is [0, 0].
          type: array
          items: {type: array, items: {type: array, items: {type: number}, minItems: 2, maxItems: 2}}

    Visibility:
      type: object
      required: [views]
      properties:
        views:
          type: array
          items:
            type: object
            required: [direction, seen]
            properties:
              name: {type: string}
              direction:
                description: From the middle of the model to the camera.
                type: array
                items: {type: number}
                minItems: 3
                maxItems: 3
              seen:
                type: array
                items: {type: object, required: [vertices], properties: {vertices: *vertices, half: *half}}

    SourceOptions:
      type: object
      properties: &source
        clip:
          description: "a clip that holds both eyes"
          type: string
          maxLength: 4095
        left:
          description: "the left eye's clip"
          type: string
          maxLength: 4095
        right:
          description: "the right eye's clip"
          type: string
          maxLength: 4095
    MeasureOptions:
      type: object
      properties: &measure
        method:
          description: "how to find depth (default: dense)"
          type: string
          enum: [dense, sift]
        layout:
          description: "how the eyes are packed (default: auto)"
          type: string
          enum: [auto, sbs, tb, frame-packed, frame-alternate, row-interleaved, column-interleaved]
        projection:
          description: "whether the eyes are flat or VR180 (default: auto)"
          type: string
          enum: [auto, flat, equirect180]
        swap_eyes:
          description: "exchange the eyes"
          type: boolean
        flip_left:
          description: "undo a mirror in the left eye"
          type: string
          enum: [none, horizontal, vertical, both]
        flip_right:
          description: "undo a mirror in the right eye"
          type: string
          enum: [none, horizontal, vertical, both]
        right_offset_frames:
          description: "pair left frame n with right frame n + this"
          type: integer
          minimum: -1000000
          maximum: 1000000
        first_frame:
          description: "start at this source frame or timecode"
          type: string
          maxLength: 32
        last_frame:
          description: "end with this source frame or timecode"
          type: string
          maxLength: 32
        frame_rate:
          description: "the rate of an image sequence"
          type: number
          minimum: 1
          maximum: 240
        pixel_aspect:
          description: "an eye's pixel width over its height: 2 for half side by side"
          type: number
          minimum: 0.2
          maximum: 5
    JudgeOptions:
      type: object
      properties: &judge
        screen:
          description: "where it will be shown (default: tv; headset for VR180)"
          type: string
          enum: &screens [tv, monitor, cinema, giant, headset]
        screen_width_m:
          description: "the screen's width, in place of the preset's"
          type: number
          minimum: 0.01
          maximum: 200
        viewing_distance_m:
          description: "the viewer's distance, in place of the preset's"
          type: number
          minimum: 0.05
          maximum: 500
        fov_deg:
          description: "a flat picture's horizontal field of view, for a headset"
          type: number
          minimum: 1
          maximum: 170
        eye_separation_mm:
          description: "the viewer's eye separation (default: 63)"
          type: number
          minimum: 30
          maximum: 90
        k:
          description: "what the uncomfortable zone is worth (default: 0.7235)"
          type: number
          minimum: 0
          maximum: 1
        shift_percent:
          description: "a planned convergence shift (default: the file's disparity adjustment, or 0)"
          type: number
          minimum: -70
          maximum: 70
        baseline_mm:
          description: "the rig's present baseline"
          type: number
          minimum: 0.1
          maximum: 1000000
        focal_length_mm:
          description: "the lenses' focal length"
          type: number
          minimum: 1
          maximum: 5000
        sensor_width_mm:
          description: "the width of the sensor in use"
          type: number
          minimum: 1
          maximum: 200
        convergence_distance_m:
          description: "how far away the rig now converges"
          type: number
          minimum: 0.01
          maximum: 1000000
        profile:
          description: "the named limits that findings use (default: default)"
          type: string
          maxLength: 64
    QueueOptions:
      type: object
      properties: &queue
        priority:
          description: "higher runs sooner (default: 0)"
          type: integer
          minimum: -100
          maximum: 100
        webhook:
          description: "a URL to call when the job ends"
          type: string
          maxLength: 2048
        duration_s:
          description: "end a live job after this long"
          type: number
          minimum: 0.1
          maximum: 100000000
        rtsp_transport:
          description: "how a live feed is carried (default: tcp)"
          type: string
          enum: [tcp, udp]
    NameOptions:
      type: object
      properties: &name
        name:
          description: "a label (default: the file's name)"
          type: string
          maxLength: 1024
    VerifyOptions:
      type: object
      properties: &verify
        image:
          description: "the view to verify"
          type: string
          maxLength: 4095
        model:
          description: "a Wavefront OBJ model"
          type: string
          maxLength: 4095
        cameras:
          description: "the competing cameras, as JSON"
          type: string
          maxLength: 4095
        features:
          description: "features in pixels, as JSON, in place of a model and cameras"
          type: string
          maxLength: 4095
        visibility:
          description: "which features were seen from which views, as JSON"
          type: string
          maxLength: 4095
        crease_angle_deg:
          description: "faces that bend by more have an edge (default: 30)"
          type: number
          minimum: 0
          maximum: 179
        max_shift_px:
          description: "how far a feature may move to find its edge (default: 2)"
          type: number
          minimum: 0
          maximum: 4
        noise:
          description: "the picture's noise, in 8-bit levels (default: estimated)"
          type: number
          minimum: 0.1
          maximum: 100
        edge_scale:
          description: "the power law's M + 1 (default: 4.35)"
          type: number
          minimum: 1
          maximum: 100
        orientation_scale:
          description: "multiplies an angle's deviation (default: 1.64)"
          type: number
          minimum: 0.01
          maximum: 100
        chance_correction:
          description: "false gives the paper's own 45 % rule (default: true)"
          type: boolean
    SecondScreenOptions:
      type: object
      properties:
        second_screen:
          description: "another screen for the same report"
          type: string
          enum: *screens
    PreviousOptions:
      type: object
      properties: &previous
        previous:
          description: "the job of the version before, whose waivers carry over"
          type: string
          maxLength: 64
    WaiverOptions:
      type: object
      properties:
        <<: *judge
        type:
          description: "the type of finding to waive"
          type: string
          maxLength: 64
        first_frame:
          description: "the first frame that the waiver covers"
          type: integer
          minimum: 0
          maximum: 1000000000000000
        last_frame:
          description: "the last frame that it covers"
          type: integer
          minimum: 0
          maximum: 1000000000000000
        up_to:
          description: "the worst value that it covers"
          type: number
          minimum: -1000000
          maximum: 1000000
        note:
          description: "why the finding is allowed"
          type: string
          maxLength: 2000
    WaitOptions:
      type: object
      properties:
        wait:
          description: "hold the reply this many seconds, or until the job ends"
          type: number
          minimum: 0
          maximum: 3600
    PageOptions:
      type: object
      properties:
        from:
          description: "where the page starts"
          type: integer
          minimum: 0
          maximum: 1000000000000000
        limit:
          description: "how many a page holds at most"
          type: integer
          minimum: 1
          maximum: 10000
    ListOptions:
      type: object
      properties:
        batch: &batch
          description: "a label that groups jobs"
          type: string
          maxLength: 200
        state:
          description: "only jobs in this state"
          type: string
          enum: [queued, running, done, failed, cancelled]
        verdict:
          description: "only jobs with this verdict"
          type: string
          enum: [pass, warn, fail]
        measured:
          description: "only jobs that have frames, or only those that ended without one"
          type: boolean
        search:
          description: "only jobs that have each of these words in their name or a file's, in any case and with any accents"
          type: string
          maxLength: 1024
    ImageOptions:
      type: object
      properties:
        width:
          description: "the image's width in pixels"
          type: integer
          minimum: 16
          maximum: 4096
        overlay:
          description: "tint the picture (default), or give the bare zone map"
          type: boolean
        hatch:
          description: "pattern the zones, so that they differ without colour"
          type: boolean
    TimelineOptions:
      type: object
      properties:
        to:
          description: "the last frame of the timeline"
          type: integer
          minimum: 0
          maximum: 1000000000000000
        buckets:
          description: "how many buckets the timeline has at most"
          type: integer
          minimum: 1
          maximum: 10000
    RecentOptions:
      type: object
      properties:
        window_s:
          description: "advise from this many recent seconds"
          type: number
          minimum: 0.1
          maximum: 3600
        peak_from:
          description: "hold peaks from this frame on"
          type: integer
          minimum: 0
          maximum: 1000000000000000
    UploadOptions:
      type: object
      properties: &upload
        keep_source:
          description: "keep an upload until its job is deleted, so that it can be rendered"
          type: boolean
    CorrectedOptions:
      type: object
      properties:
        corrected:
          description: "judge the clip as if its corrections had been applied"
          type: boolean
    WritingOptions:
      type: object
      properties: &writing
        corrections:
          description: "an edited plan, as JSON, in place of the solved one"
          type: string
          maxLength: 4095
        codec:
          description: "how to encode (default: a visually lossless one for the container)"
          type: string
          enum: [prores, dnxhr, h264, hevc, ffv1, png, tiff, dpx, exr, jpeg]
        scale_to_fill:
          description: "enlarge the picture to hide exposed edges, in place of masking them"
          type: boolean
        container:
          description: "the kind of file to write (default: mov)"
          type: string
          enum: [mov, mp4, mkv, mxf]
    OutputOptions:
      type: object
      properties:
        eye:
          description: "which file of a render, where each eye has its own"
          type: string
          enum: [left, right]
        frame:
          description: "which file of a rendered image sequence, from 0"
          type: integer
          minimum: 0
          maximum: 1000000000000000
    RegionOptions:
      type: object
      properties:
        region:
          description: "a part of the picture: X,Y,W,H, in shares of the eye from its top left"
          type: string
          maxLength: 128
    SubtitleOptions:
      type: object
      properties:
        subtitles:
          description: "an SRT or WebVTT file, as an upload"
          type: string
          maxLength: 4095
        margin_percent:
          description: "how far in front of the picture a cue sits (default: 0.3)"
          type: number
          minimum: 0
          maximum: 5
        format:
          description: "JSON (the default), or SMPTE ST 428-7 XML"
          type: string
          enum: [json, xml]
        encoding:
          description: "the code page of a file that is not Unicode, such as windows-1251"
          type: string
          maxLength: 40
        language:
          description: "the language tag for the XML, such as fr-CA"
          type: string
          maxLength: 35
        start_s:
          description: "the subtitle time of the clip's first frame (default: 0)"
          type: number
          minimum: -86400
          maximum: 86400
    RenderOptions:
      description: "`corrections` is an upload."
      type: object
      properties:
        <<: [*writing, *name, *judge, *queue]
        batch: *batch
    RenderRequest:
      type: object
      properties:
        <<: [*writing, *name, *judge, *queue]
        batch: *batch
        corrections: {$ref: "#/components/schemas/Corrections"}
    JobOptions:
      description: "`clip`, `left` and `right` are uploads, paths under a media root, or RTSP URLs."
      type: object
      properties:
        <<: [*source, *name, *measure, *judge, *queue, *upload, *previous]
        batch: *batch
        edit:
          description: "a CMX 3600 EDL, uploaded or by its path, which places and names the shots"
          type: string
          maxLength: 4095
    VerificationOptions:
      type: object
      properties:
        <<: [*verify, *name, *queue]
