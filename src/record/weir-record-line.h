#pragma once

#include "weir-file.h"
#include "weir-folder-status.h"
#include "weir-source-facts.h"

G_BEGIN_DECLS

/* These pure functions write and read the lines of a folder's record. docs/record.md describes the
 * format. No line holds a login, a signature or a query. */

#define WEIR_RECORD_FORMAT 1
#define WEIR_MAX_RECORD_LINE (1 << 20)

typedef enum
{
  WEIR_LINE_IGNORED, /* The line is damaged, unsafe, or of a type that this Weir does not know. */
  WEIR_LINE_FORMAT,
  WEIR_LINE_SOURCE,
  WEIR_LINE_FILE,
  WEIR_LINE_REMOVED,
  WEIR_LINE_PART,
  WEIR_LINE_RUN,
  WEIR_LINE_CHECK, /* The source has only an id and the time of its last check. */
} WeirLineType;

/* A WeirRecordLine is what one line says. Only the members for its type are set. */
typedef struct
{
  WeirLineType type;
  gint64 format;
  WeirSourceFacts *source; /* (owned) (nullable) */
  WeirFile *file;          /* (owned) (nullable) The file has no id, folder or source. */
  char *source_id;         /* (owned) (nullable) The file came from the source with this id. */
  char *part_suffix;       /* (owned) (nullable) */
  WeirPastRun run;
} WeirRecordLine;

/* Reads untrusted @text. Every path in the result stays inside the folder and outside the record.
 */
WeirRecordLine weir_record_line_parse (const char *text);
void weir_record_line_clear (WeirRecordLine *line);

/* Each of these functions appends one line to @text. @source_id is nullable. */
void weir_record_line_append_format (GString *text);
void weir_record_line_append_source (GString *text, const WeirSourceFacts *source);
void weir_record_line_append_file (GString *text, const WeirFile *file, const char *source_id);
void weir_record_line_append_removed (GString *text, const WeirFile *file);
void weir_record_line_append_part (GString *text, const WeirFile *file, const char *part_suffix);
void weir_record_line_append_run (GString *text, const WeirPastRun *run);
void weir_record_line_append_check (GString *text, const WeirSourceFacts *source);

/* These hashes are never 0, and change when a new line is due. They leave out what can change
 * without the file changing, so that the record does not grow with updates that find nothing. */
gint64 weir_record_line_hash_file (const WeirFile *file);
gint64 weir_record_line_hash_source (const WeirSourceFacts *source);

/* Returns a number that is the same for one file in every queue. */
guint64 weir_record_line_identify (const WeirFile *file);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirRecordLine, weir_record_line_clear)

G_END_DECLS
