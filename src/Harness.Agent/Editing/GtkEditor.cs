using System.Runtime.InteropServices;

namespace Harness.Agent.Editing;

internal static unsafe partial class GtkEditor
{
    public const string Gtk = "libgtk-3.so.0";

    private const string GObject = "libgobject-2.0.so.0";
    private const int GTK_WINDOW_TOPLEVEL = 0;
    private const int GTK_ORIENTATION_VERTICAL = 1;
    private const int GTK_FILE_CHOOSER_ACTION_OPEN = 0;
    private const int GTK_RESPONSE_ACCEPT = -3;
    private const int GTK_RESPONSE_CANCEL = -6;
    private const int GTK_ACCEL_VISIBLE = 1;
    private const int GDK_CONTROL_MASK = 4;

    private static string _folder = "";
    private static nint _window;
    private static nint _text;

    /// <returns>The exit code.</returns>
    public static int Run(string folder, Action<nint>? shown)
    {
        if (gtk_init_check(0, 0) == 0)
            return 1;

        _folder = folder;
        _window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
        gtk_window_set_title(_window, Editor.Title);
        gtk_window_set_default_size(_window, Editor.Width, Editor.Height);
        g_signal_connect_data(_window, "destroy", &Exit, 0, 0, 0);

        _text = gtk_text_view_new();
        var scroller = gtk_scrolled_window_new(0, 0);
        gtk_container_add(scroller, _text);
        var column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        gtk_box_pack_start(column, CreateMenuBar(), 0, 0, 0);
        gtk_box_pack_start(column, scroller, 1, 1, 0);
        gtk_container_add(_window, column);
        gtk_widget_show_all(_window);
        shown?.Invoke(_window);
        gtk_main();
        return 0;
    }

    private static nint CreateMenuBar()
    {
        var shortcuts = gtk_accel_group_new();
        gtk_window_add_accel_group(_window, shortcuts);
        var open = gtk_menu_item_new_with_mnemonic("_Open...");
        gtk_widget_add_accelerator(open, "activate", shortcuts, 'o', GDK_CONTROL_MASK, GTK_ACCEL_VISIBLE);
        g_signal_connect_data(open, "activate", &Open, 0, 0, 0);
        var exit = gtk_menu_item_new_with_mnemonic("E_xit");
        g_signal_connect_data(exit, "activate", &Exit, 0, 0, 0);

        var menu = gtk_menu_new();
        gtk_menu_shell_append(menu, open);
        gtk_menu_shell_append(menu, exit);
        var file = gtk_menu_item_new_with_mnemonic("_File");
        gtk_menu_item_set_submenu(file, menu);
        var bar = gtk_menu_bar_new();
        gtk_menu_shell_append(bar, file);
        return bar;
    }

    [UnmanagedCallersOnly]
    private static void Exit(nint sender, nint data) => gtk_main_quit();

    [UnmanagedCallersOnly]
    private static void Open(nint sender, nint data)
    {
        var dialog = gtk_file_chooser_dialog_new("Open", _window, GTK_FILE_CHOOSER_ACTION_OPEN, 0);
        gtk_dialog_add_button(dialog, "_Cancel", GTK_RESPONSE_CANCEL);
        gtk_dialog_add_button(dialog, "_Open", GTK_RESPONSE_ACCEPT);
        gtk_file_chooser_set_current_folder(dialog, _folder);
        if (gtk_dialog_run(dialog) == GTK_RESPONSE_ACCEPT && gtk_file_chooser_get_filename(dialog) is { } file)
            gtk_text_buffer_set_text(gtk_text_view_get_buffer(_text), Editor.TextOf(file), -1);

        gtk_widget_destroy(dialog);
    }

    [LibraryImport(GObject, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void g_signal_connect_data(
        nint instance,
        string signal,
        delegate* unmanaged<nint, nint, void> handler,
        nint data,
        nint destroy,
        int flags
    );

    [LibraryImport(Gtk)]
    private static partial int gtk_init_check(nint count, nint arguments);

    [LibraryImport(Gtk)]
    private static partial void gtk_main();

    [LibraryImport(Gtk)]
    private static partial void gtk_main_quit();

    [LibraryImport(Gtk)]
    private static partial nint gtk_window_new(int type);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void gtk_window_set_title(nint window, string title);

    [LibraryImport(Gtk)]
    private static partial void gtk_window_set_default_size(nint window, int width, int height);

    [LibraryImport(Gtk)]
    private static partial void gtk_window_add_accel_group(nint window, nint group);

    [LibraryImport(Gtk)]
    private static partial nint gtk_accel_group_new();

    [LibraryImport(Gtk)]
    private static partial nint gtk_text_view_new();

    [LibraryImport(Gtk)]
    private static partial nint gtk_text_view_get_buffer(nint view);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void gtk_text_buffer_set_text(nint buffer, string text, int length);

    [LibraryImport(Gtk)]
    private static partial nint gtk_scrolled_window_new(nint across, nint down);

    [LibraryImport(Gtk)]
    private static partial nint gtk_box_new(int orientation, int spacing);

    [LibraryImport(Gtk)]
    private static partial void gtk_box_pack_start(nint box, nint child, int expand, int fill, int padding);

    [LibraryImport(Gtk)]
    private static partial void gtk_container_add(nint container, nint child);

    [LibraryImport(Gtk)]
    private static partial void gtk_widget_show_all(nint widget);

    [LibraryImport(Gtk)]
    private static partial void gtk_widget_destroy(nint widget);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void gtk_widget_add_accelerator(
        nint widget,
        string signal,
        nint group,
        int key,
        int modifiers,
        int flags
    );

    [LibraryImport(Gtk)]
    private static partial nint gtk_menu_bar_new();

    [LibraryImport(Gtk)]
    private static partial nint gtk_menu_new();

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial nint gtk_menu_item_new_with_mnemonic(string label);

    [LibraryImport(Gtk)]
    private static partial void gtk_menu_item_set_submenu(nint item, nint menu);

    [LibraryImport(Gtk)]
    private static partial void gtk_menu_shell_append(nint menu, nint item);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial nint gtk_file_chooser_dialog_new(string title, nint parent, int action, nint noButtons);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void gtk_file_chooser_set_current_folder(nint chooser, string folder);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial string? gtk_file_chooser_get_filename(nint chooser);

    [LibraryImport(Gtk, StringMarshalling = StringMarshalling.Utf8)]
    private static partial void gtk_dialog_add_button(nint dialog, string label, int response);

    [LibraryImport(Gtk)]
    private static partial int gtk_dialog_run(nint dialog);
}
