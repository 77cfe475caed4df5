#pragma once

#include "weir-cause.h"
#include "weir-provenance.h"
#include "weir-ranges.h"
#include "weir-state.h"

G_BEGIN_DECLS

/* A file that the user wants, and what an attempt can make of it. Every pointer is owned, and all
 * but the URL may be NULL. */

/* These numbers are stored in queues. */
typedef enum
{
  WEIR_FILE_KEEP_ANYWAY = 1 << 0,   /* The user wants whatever the server sends. */
  WEIR_FILE_WRONG_CONTENT = 1 << 1, /* It failed because the reply was not the file. */
  WEIR_FILE_INSECURE = 1 << 2,      /* A redirect led from https to http. */
  WEIR_FILE_NO_LENGTH = 1 << 3,     /* Only the close of the connection marked its end. */
  WEIR_FILE_OUTDATED = 1 << 4,      /* This queue wrote what has its name, and may replace that. */
  WEIR_FILE_MISMATCHED = 1 << 5,    /* What has its name was changed, and is to be set aside. */
  WEIR_FILE_SET_ASIDE = 1 << 6,     /* That has been done. */
  WEIR_FILE_IS_DATA = 1 << 7,       /* A reply has shown that it is no web page. */
  WEIR_FILE_PLACEHOLDER = 1 << 8,   /* A redirect led to what looks like another file. */
  WEIR_FILE_SERVER_DIGEST = 1 << 9, /* WeirSaved.checksum came from the server, not the user. */
  WEIR_FILE_KEPT_PACKED = 1 << 10,  /* It was labelled as compressed, and nothing showed that. */
  WEIR_FILE_ADOPTED = 1 << 11,      /* The folder had the same bytes already. */
  WEIR_FILE_NOT_FETCHED = 1 << 12,  /* A checksum showed that, without a request. */
  WEIR_FILE_BESIDE_CUT = 1 << 13,   /* What has its plain name is its beginning. */
  WEIR_FILE_FOREIGN = 1 << 14,    /* A page linked to it at an origin that the user did not name. */
  WEIR_FILE_TO_RECHECK = 1 << 15, /* It is saved, and waits only to ask whether it has changed. */
  WEIR_FILE_MEASURED = 1 << 16,   /* Its expected size is what the server said, and no promise. */
  WEIR_FILE_DAMAGED = 1 << 17,    /* It was found damaged or missing, and is not mended yet. */
  WEIR_FILE_NEW = 1 << 18,        /* In the last update, as are the next two. */
  WEIR_FILE_CHANGED = 1 << 19,
  WEIR_FILE_GONE = 1 << 20,
  WEIR_FILE_NEXT = 1 << 21,     /* The user wants it before the others. */
  WEIR_FILE_OWN_NAME = 1 << 22, /* No redirect to another name led to what is saved. */
  /* Keep Anyway lets the next download replace the saved version, whatever it looks like. */
  WEIR_FILE_REPLACE_ANYWAY = 1 << 23,
  /* With WEIR_FILE_OUTDATED: the file under this name may be a download whose row a power cut
   * undid. It is replaced only if it turns out to hold nothing but bytes of this download. */
  WEIR_FILE_MAYBE_OWN = 1 << 24,
  WEIR_FILE_LEFT_TLS = 1 << 25, /* An encrypted page led to this unencrypted link. */
} WeirFileFlags;

/* The flags that describe one reply and how it was saved. The next reply clears them. */
#define WEIR_FILE_FROM_REPLY                                                                       \
  (WEIR_FILE_WRONG_CONTENT | WEIR_FILE_INSECURE | WEIR_FILE_NO_LENGTH | WEIR_FILE_SET_ASIDE |      \
   WEIR_FILE_PLACEHOLDER | WEIR_FILE_SERVER_DIGEST | WEIR_FILE_KEPT_PACKED | WEIR_FILE_ADOPTED |   \
   WEIR_FILE_NOT_FETCHED | WEIR_FILE_BESIDE_CUT | WEIR_FILE_TO_RECHECK | WEIR_FILE_GONE)

#define WEIR_FILE_PROVENANCE (WEIR_FILE_FOREIGN | WEIR_FILE_LEFT_TLS)
#define WEIR_FILE_CHANGES (WEIR_FILE_NEW | WEIR_FILE_CHANGED | WEIR_FILE_GONE)

/* With both, what is saved describes the old version, which a newer one is yet to replace. */
#define WEIR_FILE_BEING_UPDATED (WEIR_FILE_OUTDATED | WEIR_FILE_CHANGED)

/* Either gives the right to the name although something has it. */
#define WEIR_FILE_SUPERSEDES (WEIR_FILE_OUTDATED | WEIR_FILE_MISMATCHED)

typedef struct
{
  char *url;     /* May hold a password: show it through weir_url_redact(). */
  char *mirrors; /* Further URLs, joined by tabs. */
} WeirLinks;

/* What the list or the source says. */
typedef struct
{
  char *name; /* Unchecked. It ends in a slash if only a folder. */
  char *checksum;
  gint64 size; /* 0 if it says none. */
  gboolean size_is_rough;
  gint64 time;   /* In seconds; 0 if it says none. */
  guint source;  /* Or 0. */
  char *listing; /* Set if the row is no file but a page of the source's listing: how to read it. */
} WeirExpected;

/* What tells cheaply that nothing has touched a file. */
typedef struct
{
  guint64 inode;
  gint64 size;
  gint64 changed; /* Nanoseconds. */
} WeirStamp;

/* The part file. */
typedef struct
{
  gboolean claimed; /* Weir has made it, or is about to. */
  char *validator;  /* The version that its bytes are of. Only the transport can read it. */
  gint64 length;    /* Of that version, or -1. */
  char *digest;     /* The server's checksum for that version. */
  GArray *ranges;   /* WeirRange. */
  WeirStamp stamp;  /* As this process left it. It is not stored. */
} WeirPartial;

/* The file under its final name. */
typedef struct
{
  gint64 size;
  gint64 time; /* Seconds. With the size, how it is recognised. */
  char *validator;
  gint64 fingerprint; /* Its CRC-32C, or -1. */
  char *checksum;     /* What it has matched. */

  /* The version that a download has the right to replace. The members above describe the new
   * version from just before its rename, and a crash at that moment leaves the old one in place. */
  gint64 superseded_time; /* 0 stands for the time above. */
  gint64 superseded_size;
  gint64 superseded_fingerprint; /* Or -1. */
} WeirSaved;

typedef struct
{
  guint status;
  char *final_url; /* Only after a redirect. */
  char *content_type;
  gint64 elapsed; /* Microseconds. */
} WeirLastReply;

/* One row of the queue. */
typedef struct
{
  guint id; /* From 1, in list order, not reused while the queue is open. */
  WeirState state;
  char *reason; /* Why it failed or was skipped. */
  WeirLinks links;
  WeirExpected expected;

  WeirFileFlags flags;
  char *folder;
  char *name; /* Relative to the folder. Once given, it holds. */
  WeirPartial partial;
  WeirSaved saved;
  WeirLastReply last;
  WeirCause cause; /* Of a failure. */
} WeirFile;

/* How many more requests a server will take, as one of its replies said. */
typedef struct
{
  gint64 left;
  gint64 reset; /* Microseconds until there are more; 0 if nothing was said. */
} WeirAllowance;

/* What an attempt has made of a file. The first six members take the place of the file's. */
typedef struct
{
  WeirFileFlags flags;
  char *folder;
  char *name;
  WeirPartial partial;
  WeirSaved saved;
  WeirLastReply last;

  GError *error;      /* NULL if the file is under its final name. */
  gint64 reached;     /* How far into the file it got; 0 if none of the file came. */
  gint64 retry_after; /* Microseconds, or -1. */
  WeirAllowance allowance;
  char *login_origin;    /* Who asks for a password. */
  gboolean ambiguous;    /* It failed the user's checksum, but can be read packed or unpacked. */
  WeirRange unconfirmed; /* What came before an end that may have been a cut. */
  guint n_placeholders;  /* This file, and an earlier one that it has shown up. */
  gint64 length;         /* As a question has shown it, or -1. */
  gboolean is_unchanged; /* Likewise. */
  gboolean head_failed;  /* It was asked by HEAD, and that told no size. */
  char *name_to_come;    /* Likewise; nullable. */
  char *remark;          /* On a page of a source, as is the next. */
  char *title;
  GPtrArray
      *listings; /* (nullable) WeirFile: further listing requests, already taken from the queue. */
} WeirResult;

WeirFile *weir_file_new (void);
WeirFile *weir_file_copy (const WeirFile *file);
void weir_file_free (WeirFile *file);

/* An array that owns its files. */
GPtrArray *weir_files_new (void);

/* The name that the list or the URL gives @file, before any reply has suggested another. */
char *
weir_file_dup_wanted_name (const WeirFile *file, gboolean keep_paths, const char *part_suffix);

/* How Weir came by @url, which is the link of @file or one of its mirrors. */
WeirProvenance weir_file_get_provenance (const WeirFile *file, const char *url);
WeirFileFlags weir_provenance_to_flags (WeirProvenance provenance);

/* NULL until it has a name. */
char *weir_file_dup_path (const WeirFile *file);

/* What to call it in a list, not yet fit to show. Until it has a name, this is a guess. */
char *weir_file_dup_title (const WeirFile *file);

/* In bytes, as saved or as expected; or -1. */
gint64 weir_file_get_size (const WeirFile *file);

gboolean weir_file_awaits_mending (const WeirFile *file);

/* Whether a redirect led from one file's name to another's. */
gboolean weir_file_was_led_to_other_name (const WeirFile *file);

/* Whether it is a file whose size was neither listed nor measured. */
gboolean weir_file_is_unsized (const WeirFile *file);

/* Gives it its last state in a run. @reason is nullable, and is made fit to show. */
void weir_file_conclude (WeirFile *file, WeirState state, const char *reason);

/* Makes it wait, with nothing saved and nothing to resume. */
void weir_file_start_over (WeirFile *file);

/* Makes a saved file wait for a newer version, which is to replace it. */
void weir_file_outdate (WeirFile *file);
/* For a new version that never got the name: @saved describes the superseded version again. */
void weir_saved_restore_superseded (WeirSaved *saved);
/* Whether a source or a list has promised that @file has exactly @size bytes. */
gboolean weir_file_is_listed_with_size (const WeirFile *file, gint64 size);

void weir_file_give_up_name (WeirFile *file);

void weir_saved_copy (WeirSaved *to, const WeirSaved *from);

/* Forgets the part file. */
void weir_partial_clear (WeirPartial *partial);

/* How many of the file's bytes it holds. */
gint64 weir_partial_get_size (const WeirPartial *partial);

/* The result of an attempt that has changed nothing yet. */
void weir_result_init (WeirResult *result, const WeirFile *file);
void weir_result_clear (WeirResult *result);

/* The only way in which an attempt changes a file. It takes what it needs out of @result. */
void weir_file_apply_result (WeirFile *file, WeirResult *result);

/* What that would give, borrowing from both. */
WeirFile weir_file_preview_result (const WeirFile *file, const WeirResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirFile, weir_file_free)

G_END_DECLS
