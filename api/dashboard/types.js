/**
 * The parts of the API's replies that the dashboard reads. openapi.yaml is the reference.
 *
 * @typedef {'pass' | 'warn' | 'fail'} Grade
 * @typedef {Record<string, string>} Query
 * @typedef {{code: string, detail: string, severity?: Grade}} Message
 * @typedef {{near: number, median: number, far: number}} Depth
 * @typedef {{cvr: number, ncvr: number, div: number}} Zones
 * @typedef {{x: number, y: number, width: number, height: number}} Place
 * @typedef {{near: number, far: number, divergence: number}} Limits
 * @typedef {{screen: ?string, fov_deg?: ?number, screen_width_m: number, viewing_distance_m: number, shift_percent: number,
 *   shift_from: ?string, eye_separation_mm: number, corrected?: boolean, limits_percent: Limits, limits_deg?: Limits}} Viewing
 * @typedef {{type: string, title: string, warn: ?number, fail: ?number}} Rule
 * @typedef {{name: string, rules: Rule[]}} Profile
 * @typedef {{vertical_percent: number, vertical_deg?: number, rotation_deg: number, zoom_percent: number, keystone_percent: ?number}} Rig
 * @typedef {{score: ?number, zones: ?Zones, disparity_percent: ?Depth, disparity_deg?: ?Depth, confidence: ?number,
 *   low_confidence?: boolean, lowest_score: ?number, lowest_frame: ?number}} Summary
 * @typedef {{text: Record<string, ?string>}} Advice
 *
 * @typedef {object} Job
 * @property {string} id
 * @property {string} name
 * @property {'file' | 'live' | 'render' | 'verification'} kind
 * @property {'queued' | 'running' | 'done' | 'failed' | 'cancelled'} state
 * @property {string} created_at
 * @property {Record<string, string>} [files]
 * @property {?(Message & {severity: Grade})[]} [reasons]
 * @property {?string} [batch]
 * @property {?string} [edit]
 * @property {?string} [previous]
 * @property {{frames_done: number, frames_total: ?number, time_left_s?: ?number, stage?: string,
 *   frames_written?: number}} progress
 * @property {?{layout?: string, eye_width?: number, eye_height?: number, source_eye_width?: number,
 *   source_eye_height?: number, projection?: string, baseline_mm?: number,
 *   frame_rate?: number, disparity_adjustment_percent?: number}} [input]
 * @property {Viewing} [viewing]
 * @property {Record<string, string | number | boolean>} options
 * @property {?Summary} [summary]
 * @property {?Grade} [verdict]
 * @property {false} [measured]
 * @property {?string} [best]
 * @property {?Message} [error]
 * @property {?Message} [waiting]
 * @property {{signal: string, detail: ?string, frames_dropped: number, reading_age_s: ?number}} [live]
 * @property {Render} [render]
 *
 * @typedef {object} Render
 * @property {string} source_job
 * @property {Grade} predicted_verdict
 * @property {?boolean} as_predicted
 * @property {?{files: string[], count?: number, notes?: Message[]}} output
 *
 * @typedef {object} Frame
 * @property {number} index
 * @property {string} timecode
 * @property {?number} score
 * @property {?Zones} zones
 * @property {?Depth} disparity_percent
 * @property {?Depth} [disparity_deg]
 * @property {?Rig} rig
 * @property {string} [reason]
 *
 * @typedef {object} Finding
 * @property {string} type
 * @property {string} title
 * @property {Grade} severity
 * @property {?number} shot
 * @property {?string} shot_name
 * @property {?string} part
 * @property {?number} value
 * @property {?number} [previous_value] In a comparison.
 * @property {?string} unit
 * @property {?Waiver} waiver
 * @property {boolean} sustained
 * @property {number} first_frame
 * @property {number} last_frame
 * @property {number} worst_frame
 * @property {string} first_timecode
 * @property {string} last_timecode
 * @property {?Place} place
 * @property {string} detail
 * @property {string} fix
 *
 * @typedef {object} Waiver
 * @property {string} id
 * @property {string} type
 * @property {'applied' | 'lapsed' | 'unused' | 'withdrawn'} state In the job's list of waivers.
 * @property {?number} first_frame Null for one that was carried over and has no place in this version.
 * @property {?number} last_frame
 * @property {string} first_timecode
 * @property {string} last_timecode
 * @property {?string} shot_name
 * @property {?number} up_to
 * @property {?string} unit
 * @property {string} note
 * @property {string} by
 * @property {string} created_at
 * @property {?string} carried_from
 * @property {?string} withdrawn_by
 * @property {?string} withdrawn_at
 *
 * @typedef {{first_frame: number, last_frame: number}} Span
 * @typedef {{frame: number, shift_percent: number, mask_left_percent: number, mask_right_percent: number}} PlannedKey
 * @typedef {Span & {shot: number, swap_eyes: boolean, right_offset_frames: number, rig: Rig, gain: Record<string, number>,
 *   keys: PlannedKey[]}} PlannedShot
 * @typedef {{shots: PlannedShot[], predicted: {verdict: Grade, reasons: Message[]}}} Plan
 * @typedef {{id: string, name: string, verdict: Grade, reasons: Message[]}} Version
 * @typedef {{previous: Version} & Record<'fixed' | 'new' | 'remaining' | 'unchecked', Finding[]>} Comparison
 *
 * @typedef {Summary & {number: number, name: ?string, first_frame: number, last_frame: number, first_timecode: string,
 *   verdict: ?Grade, rig: ?(Rig & {spread: Rig}), advice: ?Advice}} Shot
 *
 * @typedef {object} Report
 * @property {Grade} verdict
 * @property {Message[]} reasons
 * @property {{findings: {total: number}, shots: {total: number}, waived: number}} counts
 * @property {?number} first_frame
 * @property {?number} last_frame
 * @property {Viewing} viewing
 * @property {Profile} profile
 * @property {Summary} summary
 * @property {Finding[]} findings
 * @property {Shot[]} shots
 * @property {Waiver[]} waivers
 * @property {{before_frame: number, seconds: number}[]} outages
 * @property {Pick<Report, 'viewing' | 'verdict' | 'reasons' | 'findings'>} [second]
 * @property {Grade} [overall_verdict] The worse of the two screens' verdicts.
 * @property {?Advice} advice
 *
 * @typedef {object} Recent
 * @property {boolean} stale
 * @property {?number} last_frame
 * @property {number} next_frame
 * @property {Viewing} viewing
 * @property {Profile} profile
 * @property {Summary} summary
 * @property {Finding[]} findings
 * @property {?Advice} advice
 * @property {?{near_percent: number, far_percent: number, range_percent: number, near_deg?: number, far_deg?: number, advice: Advice}} peak
 *
 * @typedef {object} Bucket
 * @property {number} first_frame
 * @property {number} last_frame
 * @property {string} timecode
 * @property {number} frames_scored
 * @property {?number} lowest_score
 * @property {?Depth} [disparity_deg]
 * @property {?Depth} disparity_percent
 *
 * @typedef {object} Page What a view is given.
 * @property {HTMLElement} root
 * @property {HTMLElement} heading
 * @property {HTMLElement} actions Beside the heading.
 * @property {string} [batch] Set by a batch's view: dropped files join it.
 * @property {() => boolean} [showsNewJobOptions] Set by a view that shows them. Says whether they are valid.
 * @property {boolean} readOnly
 * @property {AbortSignal} signal Fires when the user leaves the view.
 * @property {() => void} reopen Builds the page again from its address.
 */
export {};
