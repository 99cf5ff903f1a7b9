/**
 * The parts of the API's replies that the dashboard reads. openapi.yaml is the reference.
 *
 * @typedef {'pass' | 'warn' | 'fail'} Grade
 * @typedef {Record<string, string>} Query
 * @typedef {{code: string, detail: string}} Message
 * @typedef {{near: number, median: number, far: number}} Depth
 * @typedef {{cvr: number, ncvr: number, div: number}} Zones
 * @typedef {{x: number, y: number, width: number, height: number}} Place
 * @typedef {{near: number, far: number, divergence: number}} Limits
 * @typedef {{screen: ?string, fov_deg?: ?number, screen_width_m: number, viewing_distance_m: number, shift_percent: number, limits_percent: Limits}} Viewing
 * @typedef {{type: string, warn: ?number, fail: ?number}} Rule
 * @typedef {{name: string, rules: Rule[]}} Profile
 * @typedef {{vertical_percent: number, rotation_deg: number, zoom_percent: number, keystone_percent: ?number}} Rig
 * @typedef {{score: ?number, zones: ?Zones, disparity_percent: ?Depth, confidence: ?number, low_confidence?: boolean,
 *   lowest_score: ?number, lowest_frame: ?number}} Summary
 * @typedef {{text: Record<string, ?string>, shift_percent?: ?number, score_after_shift?: ?number,
 *   fits_after_shift?: boolean}} Advice
 *
 * @typedef {object} Job
 * @property {string} id
 * @property {string} name
 * @property {'file' | 'live' | 'render' | 'verification'} kind
 * @property {'queued' | 'running' | 'done' | 'failed' | 'cancelled'} state
 * @property {string} created_at
 * @property {Record<string, string>} [files]
 * @property {?string} [batch]
 * @property {?string} [edit]
 * @property {?string} [previous]
 * @property {{frames_done: number, frames_total: ?number, time_left_s?: ?number, stage?: string,
 *   frames_written?: number}} progress
 * @property {?{layout?: string, eye_width?: number, eye_height?: number, projection?: string, baseline_mm?: number}} [input]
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
 * @property {?Rig} rig
 * @property {string} [reason]
 *
 * @typedef {object} Finding
 * @property {string} type
 * @property {string} title
 * @property {Grade} severity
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
 * @typedef {Summary & {number: number, first_frame: number, last_frame: number, first_timecode: string,
 *   verdict: ?Grade, rig: ?(Rig & {spread: Rig}), advice: ?Advice}} Shot
 *
 * @typedef {object} Report
 * @property {Grade} verdict
 * @property {Message[]} reasons
 * @property {{findings: {total: number}, shots: {total: number}}} counts
 * @property {?number} first_frame
 * @property {?number} last_frame
 * @property {Viewing} viewing
 * @property {Profile} profile
 * @property {Summary} summary
 * @property {Finding[]} findings
 * @property {Shot[]} shots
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
 * @property {?{near_percent: number, far_percent: number, range_percent: number, advice: Advice}} peak
 *
 * @typedef {object} Bucket
 * @property {number} first_frame
 * @property {number} last_frame
 * @property {string} timecode
 * @property {number} frames_scored
 * @property {?number} lowest_score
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
 */
export {};
