using System.Runtime.InteropServices;

namespace Harness.Agent.Editing;

internal static unsafe partial class Win32Editor
{
    private const string WindowClass = "VdiHarnessEditor";
    private const int OpenCommand = 1;
    private const int ExitCommand = 2;
    private const int LongestPath = 1024;

    /// <summary>The size of MSG, in pointers.</summary>
    private const int MessageWords = 6;

    private const uint WM_DESTROY = 0x2;
    private const uint WM_SIZE = 0x5;
    private const uint WM_SETFOCUS = 0x7;
    private const uint WM_COMMAND = 0x111;
    private const uint WS_OVERLAPPEDWINDOW = 0xCF0000;
    private const uint WS_VISIBLE = 0x10000000;
    private const uint WS_CHILD = 0x40000000;
    private const uint WS_VSCROLL = 0x200000;
    private const uint ES_MULTILINE = 0x4;
    private const uint MF_STRING = 0;
    private const uint MF_POPUP = 0x10;
    private const int CW_USEDEFAULT = int.MinValue;
    private const int SW_SHOW = 5;
    private const ushort FVIRTKEY = 0x1;
    private const ushort FCONTROL = 0x8;
    private const uint OFN_FILEMUSTEXIST = 0x1000;

    private static string _folder = "";
    private static nint _text;

    public static void Run(string folder, Action<nint>? shown)
    {
        _folder = folder;
        fixed (char* name = WindowClass)
            RegisterClassW(new WindowClassInfo { Procedure = &WindowProcedure, Name = name });

        var window = CreateWindowExW(
            extendedStyle: 0,
            WindowClass,
            Editor.Title,
            WS_OVERLAPPEDWINDOW,
            x: CW_USEDEFAULT,
            y: 0,
            Editor.Width,
            Editor.Height,
            parent: 0,
            CreateMenuBar(),
            module: 0,
            data: 0
        );

        // It gets its size with the window's first WM_SIZE.
        _text = CreateWindowExW(
            extendedStyle: 0,
            "EDIT",
            title: "",
            WS_CHILD | WS_VISIBLE | WS_VSCROLL | ES_MULTILINE,
            x: 0,
            y: 0,
            width: 0,
            height: 0,
            parent: window,
            menu: 0,
            module: 0,
            data: 0
        );
        ShowWindow(window, SW_SHOW);
        shown?.Invoke(window);

        var shortcuts = CreateAcceleratorTableW([FVIRTKEY | FCONTROL, 'O', OpenCommand], 1);
        var message = stackalloc nint[MessageWords];
        while (GetMessageW(message, 0, 0, 0) > 0)
        {
            if (TranslateAcceleratorW(window, shortcuts, message) != 0)
                continue;

            TranslateMessage(message);
            DispatchMessageW(message);
        }
    }

    private static nint CreateMenuBar()
    {
        var file = CreatePopupMenu();
        AppendMenuW(file, MF_STRING, OpenCommand, "&Open...\tCtrl+O");
        AppendMenuW(file, MF_STRING, ExitCommand, "E&xit");
        var bar = CreateMenu();
        AppendMenuW(bar, MF_POPUP, file, "&File");
        return bar;
    }

    [UnmanagedCallersOnly]
    private static nint WindowProcedure(nint window, uint message, nint wParam, nint lParam)
    {
        switch (message)
        {
            case WM_SIZE:
                MoveWindow(_text, x: 0, y: 0, width: (ushort)lParam, height: (ushort)(lParam >> 16), repaint: 1);
                return 0;
            case WM_SETFOCUS:
                SetFocus(_text);
                return 0;
            case WM_COMMAND when (ushort)wParam == OpenCommand:
                Open(window);
                return 0;
            case WM_COMMAND when (ushort)wParam == ExitCommand:
            case WM_DESTROY:
                PostQuitMessage(0);
                return 0;
            default:
                return DefWindowProcW(window, message, wParam, lParam);
        }
    }

    private static void Open(nint window)
    {
        var file = stackalloc char[LongestPath];
        fixed (char* folder = _folder)
        {
            var request = new OpenFileName
            {
                Size = sizeof(OpenFileName),
                Owner = window,
                File = file,
                FileLength = LongestPath,
                Folder = folder,
                Flags = OFN_FILEMUSTEXIST,
            };
            if (GetOpenFileNameW(ref request) != 0)
                SetWindowTextW(_text, Editor.TextOf(new string(file)));
        }
    }

    [LibraryImport("user32")]
    private static partial void RegisterClassW(in WindowClassInfo info);

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial nint CreateWindowExW(
        uint extendedStyle,
        string windowClass,
        string title,
        uint style,
        int x,
        int y,
        int width,
        int height,
        nint parent,
        nint menu,
        nint module,
        nint data
    );

    [LibraryImport("user32")]
    private static partial void ShowWindow(nint window, int how);

    [LibraryImport("user32")]
    private static partial void MoveWindow(nint window, int x, int y, int width, int height, int repaint);

    [LibraryImport("user32")]
    private static partial void SetFocus(nint window);

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial void SetWindowTextW(nint window, string text);

    [LibraryImport("user32")]
    private static partial nint CreateMenu();

    [LibraryImport("user32")]
    private static partial nint CreatePopupMenu();

    [LibraryImport("user32", StringMarshalling = StringMarshalling.Utf16)]
    private static partial void AppendMenuW(nint menu, uint flags, nint item, string text);

    [LibraryImport("user32")]
    private static partial nint CreateAcceleratorTableW([In] ushort[] entries, int count);

    [LibraryImport("user32")]
    private static partial int GetMessageW(nint* message, nint window, uint first, uint last);

    [LibraryImport("user32")]
    private static partial int TranslateAcceleratorW(nint window, nint table, nint* message);

    [LibraryImport("user32")]
    private static partial void TranslateMessage(nint* message);

    [LibraryImport("user32")]
    private static partial void DispatchMessageW(nint* message);

    [LibraryImport("user32")]
    private static partial nint DefWindowProcW(nint window, uint message, nint wParam, nint lParam);

    [LibraryImport("user32")]
    private static partial void PostQuitMessage(int code);

    [LibraryImport("comdlg32")]
    private static partial int GetOpenFileNameW(ref OpenFileName request);

    /// <summary>WNDCLASSW.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 72)]
    private struct WindowClassInfo
    {
        [FieldOffset(8)]
        public delegate* unmanaged<nint, uint, nint, nint, nint> Procedure;

        [FieldOffset(64)]
        public char* Name;
    }

    /// <summary>OPENFILENAMEW.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 152)]
    private struct OpenFileName
    {
        [FieldOffset(0)]
        public int Size;

        [FieldOffset(8)]
        public nint Owner;

        [FieldOffset(48)]
        public char* File;

        [FieldOffset(56)]
        public int FileLength;

        [FieldOffset(80)]
        public char* Folder;

        [FieldOffset(96)]
        public uint Flags;
    }
}
