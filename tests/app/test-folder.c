#include "weir-download-folder.h"
#include "weir-sandbox.h"

/* The kinds of mount that Flatpak makes, with the host's home on a Btrfs subvolume. */
static const char mountinfo[] =
    "700 600 0:60 /newroot / rw,nosuid - tmpfs tmpfs rw,mode=755\n"
    "701 700 0:30 /.flatpak/org.example.Weir/tmp /tmp rw master:5 - tmpfs tmpfs rw\n"
    "702 700 0:61 / /dev rw,nosuid - tmpfs tmpfs rw,mode=755\n"
    "703 700 0:29 /@home/ada/.var/app/org.example.Weir/cache/tmp /var/tmp rw - btrfs /dev/sda rw\n"
    "704 700 0:29 /@home/ada/.var/app/org.example.Weir /home/ada/.var/app/org.example.Weir rw - "
    "btrfs /dev/sda rw\n"
    "705 700 0:29 /@home/ada/Downloads /home/ada/Downloads rw master:2 - btrfs /dev/sda rw\n"
    "706 705 0:62 / /home/ada/Downloads/hidden rw - tmpfs tmpfs rw,mode=755\n"
    "707 700 8:17 / /media/Field\\040Disk rw master:9 - exfat /dev/sdb1 rw\n"
    "708 700 0:63 / /mnt/covered rw - tmpfs tmpfs rw,mode=755\n"
    "709 708 8:33 /data /mnt/covered rw - ext4 /dev/sdc1 rw\n"
    "710 700 0:45 /by-app/org.example.Weir /run/flatpak/doc rw - fuse.portal portal rw\n";

static void
test_shared (void)
{
  static const char *const paths[] = {
    "/home/ada/Downloads",
    "/home/ada/Downloads/survey/2024",
    "/media/Field Disk/a",
    "/home/ada/Downloads/hidden-not",
    "/mnt/covered",
    "/run/flatpak/doc/1a2b3c/Survey",
    "/home/ada/.var/app/org.example.Weir/cache",
  };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    if (!weir_sandbox_reaches_host (mountinfo, paths[i]))
      g_test_fail_printf ("%s was refused", paths[i]);
}

static void
test_private (void)
{
  static const char *const paths[] = {
    "/",
    "/home/ada",
    "/home/ada/Documents",
    "/home/ada/Downloads2",
    "/tmp/a",
    "/media",
    "/var/tmp",
    "/dev/shm",
    "/home/ada/Downloads/hidden/a",
  };

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    if (weir_sandbox_reaches_host (mountinfo, paths[i]))
      g_test_fail_printf ("%s was accepted", paths[i]);
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **) user_data = g_object_ref (result);
}

static void
test_check (void)
{
  g_autoptr (GAsyncResult) result = NULL;

  weir_download_folder_check_async ("/not/made/yet", NULL, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpint (weir_download_folder_check_finish (result, NULL), ==,
                   !weir_sandbox_is_active ());
}

static void
test_default (void)
{
  g_autofree char *folder = weir_download_folder_dup_default ();
  g_autofree char *usual = g_build_filename (g_get_home_dir (), "Downloads", NULL);

  g_assert_cmpstr (folder, ==, weir_sandbox_is_active () ? NULL : usual);
}

static void
test_display_name (void)
{
  g_autofree char *plain = weir_download_folder_dup_display_name ("/data/Survey 2024/");
  g_autofree char *odd = weir_download_folder_dup_display_name ("/data/a\nb\xff");
  g_autofree char *home = weir_download_folder_dup_display_name (g_get_home_dir ());

  g_assert_cmpstr (plain, ==, "Survey 2024");
  g_assert_cmpstr (odd, ==, "a\uFFFDb\uFFFD");
  g_assert_cmpstr (home, ==, "Home");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/folder/shared", test_shared);
  g_test_add_func ("/folder/private", test_private);
  g_test_add_func ("/folder/check", test_check);
  g_test_add_func ("/folder/default", test_default);
  g_test_add_func ("/folder/display-name", test_display_name);
  return g_test_run ();
}
