#pragma once

#include "weir-byte-stream.h"

G_BEGIN_DECLS

/* A WeirLineInput reads a stream as numbered lines of text, in bounded memory. A NUL reads as a
 * byte that is not UTF-8.
 *
 * The input stores its first error in the place that was given to the constructor. Anyone may set
 * an error in that place, and the input then ends. */
typedef struct _WeirLineInput WeirLineInput;

#define WEIR_LINE_WINDOW 262144
#define WEIR_BOM "\xef\xbb\xbf"

typedef struct
{
  char *text; /* (unowned) The text has no line end. The caller may change it. */
  gsize length;
  guint64 number;
  /* The line is longer than WEIR_LINE_WINDOW, and @text is only a part of it. */
  gboolean unfinished;
} WeirLine;

/* Takes over @stream. */
WeirLineInput *weir_line_input_new (WeirByteStream *stream, GError **error);
void weir_line_input_free (WeirLineInput *input);

/* Returns the start of the input: as much as fits the window, or as much as a slow pipe has given.
 * Call this before reading lines. If the input is not text, returns NULL and sets an error that
 * says what to do. */
char *weir_line_input_dup_sample (WeirLineInput *input);
/* Returns the next line that is not empty, or NULL at the end. The rest of an unfinished line is
 * skipped. */
WeirLine *weir_line_input_read_line (WeirLineInput *input);
/* Drops the first @used bytes of an unfinished line and appends more. Returns FALSE on an error. */
gboolean weir_line_input_continue_line (WeirLineInput *input, gsize used);
/* Returns whether the input is a pipe that gives nothing more for a moment. */
gboolean weir_line_input_is_stalled (WeirLineInput *input);
/* Returns whether @test holds for any later line. Nothing is consumed. */
gboolean weir_line_input_has_later_line (WeirLineInput *input, gboolean (*test) (const char *text));

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirLineInput, weir_line_input_free)

G_END_DECLS
