#pragma once

#include "weir-byte-stream.h"

G_BEGIN_DECLS

/* A stream as numbered lines of text, in bounded memory. A NUL reads as a byte that is not UTF-8.
 *
 * Errors are sticky: the first is left where the constructor was told, and whoever sets one there
 * ends the input. */
typedef struct _WeirLineInput WeirLineInput;

#define WEIR_LINE_WINDOW 262144
#define WEIR_BOM "\xef\xbb\xbf"

typedef struct
{
  char *text; /* Without its line end. The caller may change it. */
  gsize length;
  guint64 number;
  gboolean unfinished; /* It is longer than WEIR_LINE_WINDOW, and this is a part. */
} WeirLine;

/* Takes @stream. */
WeirLineInput *weir_line_input_new (WeirByteStream *stream, GError **error);
void weir_line_input_free (WeirLineInput *input);

/* The start of the input, as much as fits the window or a slow pipe has given. Call it before
 * reading lines. Returns NULL, with an error that says what to do, if the input is not text. */
char *weir_line_input_dup_sample (WeirLineInput *input);
/* The next line that is not empty, skipping the rest of an unfinished one; NULL at the end. */
WeirLine *weir_line_input_read_line (WeirLineInput *input);
/* Drops the first @used bytes of an unfinished line and appends more. FALSE on an error. */
gboolean weir_line_input_continue_line (WeirLineInput *input, gsize used);
/* Whether a pipe stays silent for a moment. */
gboolean weir_line_input_is_stalled (WeirLineInput *input);
/* Whether @test holds for any later line. Nothing is consumed. */
gboolean weir_line_input_has_later_line (WeirLineInput *input, gboolean (*test) (const char *text));

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirLineInput, weir_line_input_free)

G_END_DECLS
