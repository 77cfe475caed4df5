#pragma once

#include "weir-cause.h"
#include "weir-provenance.h"
#include "weir-ranges.h"
#include "weir-state.h"

#include <time.h>

G_BEGIN_DECLS

/* A WeirFile is one row of the queue: a file that the user wants, and everything known about it.
 *
 * An attempt to download the file never changes the row directly. The attempt works on a
 * WeirResult, which starts as a copy of the members that can change. weir_file_apply_result()
 * puts those members back when the attempt has ended. */

/* These numbers are stored in queues. */
typedef enum
{
  WEIR_FILE_KEEP_ANYWAY = 1 << 0,   /* The user wants whatever the server sends. */
  WEIR_FILE_WRONG_CONTENT = 1 << 1, /* The download failed because the reply was not the file. */
  WEIR_FILE_INSECURE = 1 << 2,      /* A redirect led from https to http. */
  WEIR_FILE_NO_LENGTH = 1 << 3,     /* Only the close of the connection marked the file's end. */
  /* This queue saved the file that has this name, and may replace it. */
  WEIR_FILE_OUTDATED = 1 << 4,
  /* The file that has this name was changed, and is to be set aside. */
  WEIR_FILE_MISMATCHED = 1 << 5,
  WEIR_FILE_SET_ASIDE = 1 << 6,     /* The file that had this name has been set aside. */
  WEIR_FILE_IS_DATA = 1 << 7,       /* A reply has shown that the file is not a web page. */
  WEIR_FILE_PLACEHOLDER = 1 << 8,   /* A redirect led to what looks like another file. */
  WEIR_FILE_SERVER_DIGEST = 1 << 9, /* WeirSaved.checksum came from the server, not the user. */
  /* The reply was labelled as compressed, but was saved as it came for want of evidence. */
  WEIR_FILE_KEPT_PACKED = 1 << 10,
  WEIR_FILE_ADOPTED = 1 << 11, /* The folder had the same bytes already. */
  /* A checksum showed that the folder had the file, so no request was made. */
  WEIR_FILE_NOT_FETCHED = 1 << 12,
  /* The file that has the unnumbered name is a truncated copy of this download. */
  WEIR_FILE_BESIDE_CUT = 1 << 13,
  /* A web page or a listing linked to the file at an origin that the user did not name. */
  WEIR_FILE_FOREIGN = 1 << 14,
  /* The file is saved, and waits only for a metadata request to find whether it has changed. */
  WEIR_FILE_TO_RECHECK = 1 << 15,
  /* The expected size came from a metadata request, and is not a promise. */
  WEIR_FILE_MEASURED = 1 << 16,
  /* The saved file was found damaged or missing, and has not been fetched again. */
  WEIR_FILE_DAMAGED = 1 << 17,
  WEIR_FILE_NEW = 1 << 18, /* The last update found the file to be new, changed or gone. */
  WEIR_FILE_CHANGED = 1 << 19,
  WEIR_FILE_GONE = 1 << 20,
  WEIR_FILE_NEXT = 1 << 21,     /* The user wants this file before the others. */
  WEIR_FILE_OWN_NAME = 1 << 22, /* The saved file came without a redirect to another name. */
  /* Keep Anyway lets the next download replace the saved version, whatever it looks like. */
  WEIR_FILE_REPLACE_ANYWAY = 1 << 23,
  /* With WEIR_FILE_OUTDATED: the file under this name may be a download whose row a power cut
   * undid. It is replaced only if it turns out to hold nothing but bytes of this download. */
  WEIR_FILE_MAYBE_OWN = 1 << 24,
  WEIR_FILE_LEFT_TLS = 1 << 25, /* An encrypted web page or listing led to this unencrypted link. */
  WEIR_FILE_EDITED = 1 << 26,   /* The user has changed the saved file. */
  /* The file in WeirSaved.contested is the user's own, and the server has a version that the user
   * has not seen. */
  WEIR_FILE_CONFLICT = 1 << 27,
  WEIR_FILE_WAS_MISSING = 1 << 28, /* The last update found no good copy in the folder. */
  WEIR_FILE_UNCHECKED = 1 << 29,   /* The last update could not tell whether the file is listed. */
  /* What the source lists is no evidence about the saved version, so an update asks the server. */
  WEIR_FILE_DOUBTED = 1 << 30,
} WeirFileFlags;

/* These flags describe one reply and how it was saved. The next reply clears them. */
#define WEIR_FILE_FROM_REPLY                                                                       \
  (WEIR_FILE_WRONG_CONTENT | WEIR_FILE_INSECURE | WEIR_FILE_NO_LENGTH | WEIR_FILE_SET_ASIDE |      \
   WEIR_FILE_PLACEHOLDER | WEIR_FILE_SERVER_DIGEST | WEIR_FILE_KEPT_PACKED | WEIR_FILE_ADOPTED |   \
   WEIR_FILE_NOT_FETCHED | WEIR_FILE_BESIDE_CUT | WEIR_FILE_TO_RECHECK | WEIR_FILE_GONE)

#define WEIR_FILE_PROVENANCE (WEIR_FILE_FOREIGN | WEIR_FILE_LEFT_TLS)
/* These flags hold what the last update found. */
#define WEIR_FILE_CHANGES                                                                          \
  (WEIR_FILE_NEW | WEIR_FILE_CHANGED | WEIR_FILE_GONE | WEIR_FILE_EDITED | WEIR_FILE_WAS_MISSING | \
   WEIR_FILE_UNCHECKED)

/* These flags lose their meaning once a download is durable. */
#define WEIR_FILE_UNTIL_DONE                                                                       \
  (WEIR_FILE_SUPERSEDES | WEIR_FILE_MAYBE_OWN | WEIR_FILE_NEXT | WEIR_FILE_DAMAGED |               \
   WEIR_FILE_REPLACE_ANYWAY)
/* When both of these flags are set, WeirSaved describes the old version, which a newer one is
 * yet to replace. */
#define WEIR_FILE_BEING_UPDATED (WEIR_FILE_OUTDATED | WEIR_FILE_CHANGED)

/* Either of these flags lets a download take its name although a file already has that name. */
#define WEIR_FILE_SUPERSEDES (WEIR_FILE_OUTDATED | WEIR_FILE_MISMATCHED)

typedef struct
{
  char *url;     /* (owned) The URL may hold a password, so show it through weir_url_redact(). */
  char *mirrors; /* (owned) (nullable) The mirrors are further URLs, joined by tabs. */
} WeirLinks;

/* WeirExpected holds what the list or the source says about a file. */
typedef struct
{
  /* (owned) (nullable) The name is not yet safe. It ends in a slash if only a folder is given. */
  char *name;
  char *checksum; /* (owned) (nullable) */
  gint64 size;    /* The size is 0 if none is given. */
  gboolean size_is_rough;
  gint64 time;  /* The time is in seconds, or 0 if none is given. */
  char *tag;    /* (owned) (nullable) The source lists this ETag, or a WeirRoughDate. */
  guint source; /* The file came from the source with this number, or 0. */
  /* If this is set, the row is a listing request, and the text says how to read the reply. */
  char *listing; /* (owned) (nullable) */
} WeirExpected;

/* A stamp shows cheaply that nothing has touched a file. */
typedef struct
{
  guint64 inode;
  gint64 size;
  gint64 changed; /* The time of the last change is in nanoseconds. */
} WeirStamp;

/* A source may have both "a" and "a.part". The part file of "a" then stands aside, as "a.0.part".
 */
#define WEIR_CLAIMED_ASIDE 2
#define WEIR_ASIDE_MARK ".0"

/* WeirPartial describes the part file, which holds a download until it is whole. */
typedef struct
{
  int claimed; /* Weir has made the part file, or is about to, if this is TRUE or
                  WEIR_CLAIMED_ASIDE. */
  /* The validator names the version of the bytes. Only the transport can read it. */
  char *validator; /* (owned) (nullable) */
  gint64 length;   /* The whole version has this length, or -1. */
  char *digest;    /* (owned) (nullable) The server gave this checksum for the version. */
  GArray *ranges; /* (owned) (nullable) Holds a WeirRange for each stretch that has been written. */
  WeirStamp stamp; /* This process left the part file with this stamp, which is not stored. */
} WeirPartial;

/* WeirSaved describes the file under its final name. */
typedef struct
{
  gint64 size;
  gint64 time;        /* Weir recognises the file by its size and this time in seconds. */
  char *validator;    /* (owned) (nullable) */
  gint64 fingerprint; /* The fingerprint is the file's CRC-32C, or -1. */
  char *checksum;     /* (owned) (nullable) The file has matched this checksum. */

  gint64 fetched_at; /* The version was downloaded at this wall-clock time in microseconds, or 0. */
  gint64 recorded;   /* The folder's record has a line about the file with this hash, or 0. */
  gint64 entry;      /* A listing's entry with this hash stands for this very version, or 0. */
  /* (owned) (nullable) The download belongs under this name, but a file of the user's has it. The
   * server's version is then saved under a numbered name. weir-conflict.h explains the rest. */
  char *contested;

  /* The remaining members describe the version that a download has the right to replace. The
   * members above describe the new version from just before its rename, and a crash at that
   * moment leaves the old one in place. */
  gint64 superseded_time; /* A value of 0 stands for the time above. */
  gint64 superseded_size;
  gint64 superseded_fingerprint; /* The fingerprint is -1 if it is not known. */
} WeirSaved;

typedef enum
{
  WEIR_LIKENESS_NONE,
  WEIR_LIKENESS_POSSIBLE, /* Only the server can tell whether the size and the time are its own. */
  WEIR_LIKENESS_SAME,     /* The size and the time are the server's. */
} WeirLikeness;

/* A candidate is a file that no row has, under the name that a download wants. It is not stored. */
typedef struct
{
  WeirLikeness likeness;
  gint64 size;
  gint64 time;
} WeirCandidate;

typedef struct
{
  guint status;
  char *final_url;    /* (owned) (nullable) The final URL is set only after a redirect. */
  char *content_type; /* (owned) (nullable) */
  gint64 elapsed;     /* The time is in microseconds. */
} WeirLastReply;

typedef struct
{
  guint id; /* Ids count from 1 in list order, and are not reused while the queue is open. */
  WeirState state;
  char *reason; /* (owned) (nullable) The reason says why the file failed or was skipped. */
  WeirLinks links;
  WeirExpected expected;

  WeirFileFlags flags;
  char *folder; /* (owned) (nullable) */
  /* (owned) (nullable) The name is relative to the folder. A row keeps the name that it is
   * given. */
  char *name;
  WeirPartial partial;
  WeirSaved saved;
  WeirLastReply last;
  WeirCause cause; /* The cause is set after a failure. */
  WeirCandidate candidate;
} WeirFile;

/* An allowance is how many more requests a server will take, as one of its replies said. */
typedef struct
{
  gint64 left;
  /* The allowance is renewed after this many microseconds, or 0 if the server did not say. */
  gint64 reset;
} WeirAllowance;

/* A result is what an attempt has made of a file. Its first six members replace the file's. */
typedef struct
{
  WeirFileFlags flags;
  char *folder; /* (owned) (nullable) */
  char *name;   /* (owned) (nullable) */
  WeirPartial partial;
  WeirSaved saved;
  WeirLastReply last;

  GError *error;  /* (owned) (nullable) The error is NULL if the file is under its final name. */
  gint64 reached; /* The attempt got this far into the file, or 0 if none of the file came. */
  gint64 retry_after; /* The server asks for a wait of this many microseconds, or -1. */
  WeirAllowance allowance;
  char *login_origin; /* (owned) (nullable) This origin asks for a password. */
  /* The file failed the user's checksum, but could be read either packed or unpacked. */
  gboolean ambiguous;
  WeirRange unconfirmed; /* These bytes came before an end that may have been a cut. */
  guint n_placeholders; /* The redirect exposed this many placeholders, counting an earlier file. */
  gint64 length;        /* A metadata request found this length, or -1. */
  gboolean is_unchanged; /* The server said that the saved version is still current. */
  gboolean head_failed;  /* A HEAD request was made, and its reply gave no size. */
  /* (owned) (nullable) A metadata request found that the file will get this name. */
  char *name_to_come;
  char *remark; /* (owned) (nullable) A listing request may give a remark and the source's title. */
  char *title;  /* (owned) (nullable) */
  /* (owned) (nullable) Holds a WeirFile for each further listing request that is already taken
   * from the queue. */
  GPtrArray *listings;
} WeirResult;

WeirFile *weir_file_new (void);
WeirFile *weir_file_copy (const WeirFile *file);
void weir_file_free (WeirFile *file);

/* Returns an empty array that owns its files. */
GPtrArray *weir_files_new (void);

/* Returns the name that the list or the URL gives @file, before any reply has suggested another. */
char *
weir_file_dup_wanted_name (const WeirFile *file, gboolean keep_paths, const char *part_suffix);

/* Returns how Weir came by @url, which is the link of @file or one of its mirrors. */
WeirProvenance weir_file_get_provenance (const WeirFile *file, const char *url);
WeirFileFlags weir_provenance_to_flags (WeirProvenance provenance);

/* Returns the path of @file, or NULL if it has no name yet. */
char *weir_file_dup_path (const WeirFile *file);

/* Returns what to call @file in a list, which is a guess until the file has a name. The text is
 * not yet safe to show. */
char *weir_file_dup_title (const WeirFile *file);

/* Returns the saved or expected size in bytes, or -1. */
gint64 weir_file_get_size (const WeirFile *file);

gboolean weir_file_awaits_mending (const WeirFile *file);

/* Returns whether a redirect led from one file's name to another's. */
gboolean weir_file_was_led_to_other_name (const WeirFile *file);

/* Returns whether @file is a download whose size was neither listed nor measured. */
gboolean weir_file_is_unsized (const WeirFile *file);

/* Gives @file its last state in a run. @reason is nullable, and is made safe to show. */
void weir_file_conclude (WeirFile *file, WeirState state, const char *reason);

/* Makes @file wait, with nothing saved and nothing to resume. */
void weir_file_start_over (WeirFile *file);

/* Makes a saved file wait for a newer version. That version is to replace the file, unless the user
 * has edited it. */
void weir_file_outdate (WeirFile *file);
/* Makes @saved describe the superseded version again, after a new version failed to get the
 * name. */
void weir_saved_restore_superseded (WeirSaved *saved);
/* Returns whether a source or a list has promised that @file has exactly @size bytes. */
gboolean weir_file_is_listed_with_size (const WeirFile *file, gint64 size);

/* Returns how like the download of @file a candidate with this @size and @time is. */
WeirLikeness
weir_file_judge_candidate (const WeirFile *file, gint64 size, const struct timespec *time);
/* Returns whether @file has a saved version, even if it waits or has failed in an update. */
gboolean weir_file_has_saved_version (const WeirFile *file);
void weir_file_give_up_name (WeirFile *file);

void weir_saved_clear (WeirSaved *saved);
void weir_saved_copy (WeirSaved *to, const WeirSaved *from);

/* Forgets the part file. */
void weir_partial_clear (WeirPartial *partial);
/* Returns the form of @suffix that a part file has if it is @claimed in this way. @suffix may be in
 * either form. */
const char *weir_partial_get_suffix (int claimed, const char *suffix);

/* Returns how many of the file's bytes the part file holds. */
gint64 weir_partial_get_size (const WeirPartial *partial);

/* Makes @result that of an attempt that has not changed @file yet. */
void weir_result_init (WeirResult *result, const WeirFile *file);
void weir_result_clear (WeirResult *result);

/* Moves the outcome of an attempt from @result into @file. Attempts change files in no other
 * way. */
void weir_file_apply_result (WeirFile *file, WeirResult *result);

/* Returns what @file would be with @result applied. The strings are borrowed from both. */
WeirFile weir_file_preview_result (const WeirFile *file, const WeirResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirFile, weir_file_free)

G_END_DECLS
