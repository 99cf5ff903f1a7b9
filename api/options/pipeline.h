/* From options to the parameters of a measurement. It is apart from options.h because it links the decoders. */
#pragma once

#include "core/measure/pipeline/range.h"

/* Measures every frame with the options' method, on every core, and gives the records to `sink`. */
struct vg_pipeline_params vg_options_pipeline(const json_t *options, vg_frame_sink *sink, void *context);
