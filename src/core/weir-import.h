#pragma once

#include "weir-findings.h"
#include "weir-folder-status.h"
#include "weir-provenance.h"
#include "weir-selection.h"
#include "weir-sign-in.h"

G_BEGIN_DECLS

#define WEIR_MAX_URLS 20000000
#define WEIR_MAX_IMPORT_NOTES 1000

/* An entry is one download as a list gives it. */
typedef struct
{
  const char *url;     /* (unowned) The scheme is in lower case, and the rest is as given. */
  const char *mirrors; /* (unowned) (nullable) The mirrors are joined by tabs. */
  /* (unowned) (nullable) The name is "name", "folder/name" or "folder/", and is not yet safe. */
  const char *name;
  const char *checksum; /* (unowned) (nullable) The checksum comes from weir_checksum_parse(). */
  guint64 line;         /* Lines count from 1. A format without useful lines gives 0. */
  gint64 size;          /* The size is 0 if it is not known. */
  gboolean size_is_rough;
  const char *keywords; /* (unowned) (nullable) A search also finds the row by this text. */

  /* A source sets these members, which mean the same as in WeirExpected. */
  gint64 time;
  const char *tag; /* (unowned) (nullable) */
  /* The name is no path. It is the last part of a link, as it may be of other links on that page.
   */
  gboolean name_may_repeat;
  guint source;
  const char *listing; /* (unowned) (nullable) */
  WeirProvenance provenance;

  /* The address and selection of a source are set if the URL is a failed listing request of that
   * source, as an export writes it. */
  const char *source_address; /* (unowned) (nullable) */
  /* (unowned) (nullable) The text comes from weir_selection_to_string(). */
  const char *source_selection;
} WeirEntry;

/* A sink receives a list as it is read. A callback that returns FALSE stops the reading with its
 * error. */
typedef struct
{
  /* This is called for every URL in order, whatever its scheme, and for repeats too. */
  gboolean (*entry) (const WeirEntry *entry, gpointer user_data, GError **error);
  /* This is called before each read of the input. For a pipe, @fraction is -1 and the read may
   * block. */
  gboolean (*progress) (double fraction, gpointer user_data, GError **error);
  /* (nullable) This is called with the cookies, headers or login of a command, before its URL. */
  void (*sign_in) (const WeirSignIn *sign_in, gpointer user_data);
} WeirListSink;

/* An import says what to read, and how. Set one of path, text and urls. A copy that
 * weir_import_copy() made owns everything that it points to. */
typedef struct
{
  const char *path;        /* (unowned) (nullable) The path "-" means standard input. */
  const char *text;        /* (unowned) (nullable) This text was pasted or typed. */
  const char *const *urls; /* (unowned) (nullable) Each of these arguments is one whole URL. */
  const char *base;        /* (unowned) (nullable) */
  /* (unowned) (nullable) Each column is a header, or a number from 1. */
  const char *const *columns;
  /* The file is not a list, but holds the list's checksums, as md5sum writes them. */
  gboolean holds_checksums;
  /* No list is read. The import takes the sources and files that the folder is known to have. */
  gboolean from_folder;
  gboolean glob;
  guint replaces;     /* The one URL replaces the link of the row with this id, unless that is 0. */
  gboolean recursive; /* Each URL is the address of a folder, a bucket or a record. */
  gboolean is_typed;  /* The user typed or pasted the URLs, and is watching. */
  /* The source is fetched at once. If no run is under way, the list's other rows go on waiting. */
  gboolean starts;
  const WeirSelection *selection; /* (unowned) (nullable) */
  /* (unowned) (nullable) The one URL is a source that a preview is listing or has listed. The
   * import lists the members of the zip that was found there under this path. */
  const char *zip_path;
  /* (unowned) (nullable) A maintenance task works on these WeirSpan. NULL means all rows. */
  GArray *rows;
} WeirImport;

/* Returns a copy that owns its strings. */
WeirImport *weir_import_copy (const WeirImport *import);
void weir_import_free (WeirImport *import);

typedef enum
{
  WEIR_NOTE_NO_URL, /* The line is a title, a comment or other text. Blank lines get no note. */
  WEIR_NOTE_REPEAT, /* The URL is in the list already. */
  WEIR_NOTE_UNFETCHABLE, /* The URL was added, but is bound to fail, as rsync:// is. */
  WEIR_NOTE_WARNING,     /* The note is about the list as a whole. */
  WEIR_NOTE_UNCHECKED,   /* The URL was added without its damaged checksum. */
  /* The line was meant as a download, but was left out. It counts as a failure. */
  WEIR_NOTE_REFUSED,
} WeirNoteKind;

typedef struct
{
  WeirNoteKind kind;
  guint64 line;
  char *reason;  /* (owned) */
  char *excerpt; /* (owned) The excerpt is short, and safe to show. */
} WeirNote;

/* A report says what an import understood. */
typedef struct
{
  guint added;         /* This count includes URLs that are unfetchable or already there. */
  guint already_there; /* An earlier run saved this many of the files. */
  guint verified;      /* This many of the files that are already there matched a checksum. */
  guint mismatched;    /* This many saved files failed a checksum, and wait again. */
  guint stale;         /* This many of the files that are already there have a newer version. */
  guint conflicts;     /* This many saved files are in conflict. */
  guint renewed;       /* This many rows of the list got a fresh link. */
  /* Checksums that came late have changed these counts of the run's summary. */
  struct
  {
    guint completed_wrongly;
    guint skipped_wrongly;
    int checked;
  } late;
  guint unfetchable;
  guint unchecked;
  guint warnings;
  guint repeats;
  guint skipped; /* This many lines were skipped, including the refused lines. */
  guint refused;
  guint other_shards; /* This many URLs were left to the other shards. */
  guint sources;      /* This many addresses are to be listed. */
  guint unwanted;     /* The selection left out this many URLs. */
  /* Another queue was stopped in the middle of a list in this folder, and only that queue has the
   * rest. */
  gboolean lacks_list;
  gboolean wants_base; /* Some lines were refused only because WeirImport.base is not set. */
  GArray *notes;       /* (owned) Holds the first WEIR_MAX_IMPORT_NOTES WeirNote of each kind. */
  GArray *rows;        /* (owned) Holds WeirSpan. Removing these rows undoes the import. */
  /* (owned) (nullable) After WEIR_ERROR_COLUMN, these are the choices for WeirImport.columns. */
  GStrv columns;

  /* (unowned) (nullable) This translated text names the list's format. It is NULL for plain
   * text. */
  const char *form;
  /* The list gave this many files, including repeats. The counts below are about those files. */
  guint n_files;
  guint n_sized;
  guint64 bytes;
  guint n_named;
  guint n_mirrored;
  guint n_checksums;
  /* (unowned) (nullable) This is set if all the checksums have the same algorithm. */
  const char *algorithm;
  /* (owned) These unused columns or keys look like a checksum, a name or a link. */
  GPtrArray *unused;
  /* (owned) The values are the WeirSignIns that the list's commands brought. They hold secrets. */
  GHashTable *sign_ins;

  WeirFolderStatus *status; /* (owned) (nullable) A task that finds the status reports it here. */
  WeirFindings findings;    /* A maintenance task reports its findings here. */

  /* (owned) (nullable) The import stopped early for this reason. The rows added until then stay. */
  GError *error;
} WeirImportReport;

WeirImportReport *weir_import_report_new (void);
void weir_import_report_free (WeirImportReport *report);
void weir_import_report_add_row (WeirImportReport *report, guint id);

void weir_import_report_count_entry (WeirImportReport *report, const WeirEntry *entry);

/* Counts a note of @kind, and keeps its details unless WEIR_MAX_IMPORT_NOTES are kept already. */
void weir_import_report_note (WeirImportReport *report,
                              WeirNoteKind kind,
                              guint64 line,
                              const char *reason,
                              const char *text);
/* Returns the number of notes, including those whose details were not kept. */
guint weir_import_report_count_notes (const WeirImportReport *report);
/* Returns a text such as "9,998 added, 1 repeat, 1 line skipped". */
char *weir_import_report_describe (const WeirImportReport *report);

/* Returns a text such as "ENA report: 98 files, 41.0 GB, 98 with MD5. Not used: sra_md5", or
 * NULL for a list of bare URLs. */
char *weir_import_report_describe_contents (const WeirImportReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirImportReport, weir_import_report_free)

G_END_DECLS
