#pragma once

#include "weir-findings.h"
#include "weir-provenance.h"
#include "weir-selection.h"

G_BEGIN_DECLS

#define WEIR_MAX_URLS 20000000
#define WEIR_MAX_IMPORT_NOTES 1000

/* One download as a list gives it. The strings are borrowed; all but the URL may be NULL. */
typedef struct
{
  const char *url;      /* With its scheme in lower case, and otherwise as given. */
  const char *mirrors;  /* Joined by tabs. */
  const char *name;     /* "name", "folder/name" or "folder/"; not yet made safe. */
  const char *checksum; /* As from weir_checksum_parse(). */
  guint64 line;         /* From 1; 0 where the format has no useful lines. */
  gint64 size;          /* 0 if it is not known. */
  gboolean size_is_rough;

  /* From a source, as in WeirExpected. */
  gint64 time;
  guint source;
  const char *listing;
  WeirProvenance provenance;

  /* Set if the URL is a listing request of this source that failed, as an export writes it. */
  const char *source_address;
  const char *source_selection; /* As from weir_selection_to_string(). */
} WeirEntry;

/* Where a list goes as it is read. Returning FALSE stops the reading with that error. */
typedef struct
{
  /* Every URL in order, whatever its scheme, repeats too. */
  gboolean (*entry) (const WeirEntry *entry, gpointer user_data, GError **error);
  /* Before each read of the input, which may block if it is a pipe. @fraction is -1 then. */
  gboolean (*progress) (double fraction, gpointer user_data, GError **error);
} WeirListSink;

/* What to read, and how. The strings are borrowed; set one of the first three. */
typedef struct
{
  const char *path;        /* A file; "-" is standard input. */
  const char *text;        /* Pasted or typed. */
  const char *const *urls; /* Arguments: each is one URL, taken whole. */
  const char *base;
  const char *const *columns; /* Headers, or numbers from 1. */
  gboolean holds_checksums; /* The file is no list, but an md5sum file or the like for the list. */
  gboolean glob;
  guint replaces;                 /* The row whose link this one URL is to replace, or 0. */
  gboolean recursive;             /* Each URL is the address of a folder, a bucket or a record. */
  gboolean is_typed;              /* Or pasted, by someone who is looking. */
  const WeirSelection *selection; /* Nullable. */
  GArray *rows;                   /* WeirSpan: those that a chore is about. NULL means all. */
} WeirImport;

/* A copy that owns its strings. */
WeirImport *weir_import_copy (const WeirImport *import);
void weir_import_free (WeirImport *import);

typedef enum
{
  WEIR_NOTE_NO_URL,      /* A title, a comment or other text. Blank lines get no note. */
  WEIR_NOTE_REPEAT,      /* The URL is in the list already. */
  WEIR_NOTE_UNFETCHABLE, /* Added, but bound to fail: sftp:// and the like. */
  WEIR_NOTE_WARNING,     /* About the list as a whole. */
  WEIR_NOTE_UNCHECKED,   /* Added, but without its damaged checksum. */
  WEIR_NOTE_REFUSED,     /* Meant as a download, but left out. It counts as a failure. */
} WeirNoteKind;

typedef struct
{
  WeirNoteKind kind;
  guint64 line;
  char *reason;
  char *excerpt; /* Short, and fit to show. */
} WeirNote;

/* What an import understood. */
typedef struct
{
  guint added;         /* Those that are unfetchable or already there too. */
  guint already_there; /* Saved by an earlier run. */
  guint verified;      /* Of those, how many have matched a checksum. */
  guint mismatched;    /* Saved files that have failed a checksum, and wait again. */
  guint renewed;       /* Rows of the list that have got a fresh link. */
  guint unfetchable;
  guint unchecked;
  guint warnings;
  guint repeats;
  guint skipped; /* Lines, the refused ones too. */
  guint refused;
  guint other_shards;  /* URLs left to the other shards. */
  guint sources;       /* Addresses that are to be listed. */
  guint unwanted;      /* Left out by the selection. */
  gboolean wants_base; /* Some were refused only for want of WeirImport.base. */
  GArray *notes;       /* WeirNote: the first WEIR_MAX_IMPORT_NOTES of each kind. */
  GArray *rows;        /* WeirSpan: removing these undoes the import. */
  GStrv columns;       /* With WEIR_ERROR_COLUMN: values for WeirImport.columns. */

  const char *form; /* Static and translated: what the list was taken for. NULL for plain text. */
  guint n_files;    /* That it gave, repeats too. The rest of these are about those. */
  guint n_sized;
  guint64 bytes;
  guint n_named;
  guint n_mirrored;
  guint n_checksums;
  const char *algorithm; /* Static: that of all the checksums, or NULL. */
  GPtrArray *unused;     /* Columns or keys that look like a checksum, a name or a link. */

  WeirFindings findings; /* Of a chore. */

  GError *error; /* Why it stopped early; what was added until then stays. */
} WeirImportReport;

WeirImportReport *weir_import_report_new (void);
void weir_import_report_free (WeirImportReport *report);
void weir_import_report_add_row (WeirImportReport *report, guint id);

void weir_import_report_count_entry (WeirImportReport *report, const WeirEntry *entry);

/* Counts one of @kind, and keeps its details if there is room. */
void weir_import_report_note (WeirImportReport *report,
                              WeirNoteKind kind,
                              guint64 line,
                              const char *reason,
                              const char *text);
/* Also those for which there was no room. */
guint weir_import_report_count_notes (const WeirImportReport *report);
/* "9,998 added, 1 repeat, 1 line skipped". */
char *weir_import_report_describe (const WeirImportReport *report);

/* "ENA report: 98 files, 41.0 GB, 98 with MD5. Not used: sra_md5". NULL for bare URLs. */
char *weir_import_report_describe_contents (const WeirImportReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirImportReport, weir_import_report_free)

G_END_DECLS
