[SEE ALSO]
.BR vergenced (8),
.BR vergence (1),
.BR vergence-analyze (1),
.BR vergence-compare (1),
.BR vergence-fix (1),
.BR vergence-merge (1),
.BR vergence-subtitles (1),
.BR vergence-verify (1),
.BR vergence-calibrate (1).
.PP
The manual is in share/doc/vergence under the installation's prefix.
