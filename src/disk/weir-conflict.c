#include "config.h"

#include "weir-conflict.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "weir-file-audit.h"
#include "weir-file-name.h"
#include "weir-file-system.h"
#include "weir-saved-file.h"

/* Returns whether the file called @name is the server's version, and if so sets its @time. */
static gboolean
is_servers_version (const WeirFile *file, char *name, gint64 *time)
{
  WeirFile there = *file;

  there.name = name;
  if (!weir_file_audit_recognise (&there, NULL))
    return FALSE;
  *time = there.saved.time;
  return TRUE;
}

static void
take_contested_name (WeirFile *file, gboolean is_users)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  g_free (file->name);
  file->name = g_steal_pointer (&file->saved.contested);
  file->flags &=
      ~(WEIR_FILE_CONFLICT | WEIR_FILE_EDITED | WEIR_FILE_TO_RECHECK | WEIR_FILE_BESIDE_CUT);
  if (is_users)
    {
      file->flags = (file->flags & ~WEIR_FILE_CHANGES) | WEIR_FILE_EDITED;
      /* The user's file must not pass for the server's by its size and time. */
      file->saved.time = 0;
    }
  file->cause = WEIR_CAUSE_NONE;
  weir_file_conclude (file, WEIR_STATE_DONE, NULL);
  g_ptr_array_add (names, file->name);
  weir_file_system_make_durable (file->folder, names, NULL);
}

/* Returns whether the server's version now has the contested name. */
static gboolean
use_servers (WeirFile *file, int parent, gboolean has_users)
{
  const char *base = weir_file_name_get_base (file->saved.contested);

  if (has_users && weir_saved_file_set_aside (parent, base, file->id) != 0)
    return FALSE;
  file->flags |= has_users ? WEIR_FILE_SET_ASIDE | WEIR_FILE_CHANGED : 0;
  return weir_file_system_rename_new (parent, weir_file_name_get_base (file->name), base) == 0;
}

void
weir_conflict_settle (WeirFile *file, WeirExisting rule)
{
  g_auto (WeirFd) parent = weir_file_system_open_parent (file->folder, file->name);
  g_autofree char *path = g_build_filename (file->folder, file->saved.contested, NULL);
  gboolean has_users = g_file_test (path, G_FILE_TEST_EXISTS);
  gboolean has_servers = weir_saved_file_look (file) != WEIR_FOUND_MISSING;
  gboolean are_alike =
      has_users && is_servers_version (file, file->saved.contested, &file->saved.time);
  gint64 unused;

  /* A download that was made only to compare the versions may show that nothing has changed. */
  if (!(file->flags & WEIR_FILE_CONFLICT))
    rule = WEIR_EXISTING_SKIP;

  /* On a drive that is unplugged, the user has not removed anything. */
  if (parent < 0 && !weir_file_system_check_folder (file->folder, 0, NULL))
    weir_conflict_mark (file);
  else if (!has_servers || are_alike || (has_users && rule == WEIR_EXISTING_SKIP))
    {
      if (has_servers && is_servers_version (file, file->name, &unused))
        unlinkat (parent, weir_file_name_get_base (file->name), 0);
      take_contested_name (file, has_users && !are_alike);
    }
  else if ((!has_users || rule == WEIR_EXISTING_REPLACE) && use_servers (file, parent, has_users))
    take_contested_name (file, FALSE);
  else
    weir_conflict_mark (file);
}

void
weir_conflict_mark (WeirFile *file)
{
  g_autofree char *reason =
      g_strdup_printf (_ ("your “%s” differs from the server’s version, which is saved as “%s”"),
                       file->saved.contested, weir_file_name_get_base (file->name));

  file->flags |= WEIR_FILE_CONFLICT | WEIR_FILE_TO_RECHECK;
  file->cause = WEIR_CAUSE_CONFLICT;
  weir_file_conclude (file, WEIR_STATE_FAILED, reason);
}
