import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles framework/ and a player in player/, and writes a jar to stdout. It writes no file, so
 * it needs no more of a sandbox than a bot does, and it runs none of the player's code.
 *
 * <p>The arguments are the player's class, and the files in player/ that the compiler would not
 * find by itself. The exit status is 0, or 3 with the player's errors on stderr.
 */
public final class Build {
    private static final int REJECTED = 3;
    private static final Path PLAYER = Path.of("player");

    private final Map<String, ByteArrayOutputStream> framework = new TreeMap<>();
    private final Map<String, ByteArrayOutputStream> player = new TreeMap<>();

    private Build() {}

    public static void main(String[] args) throws IOException {
        Build build = new Build();
        for (Path file : list(PLAYER, ".class")) {
            String name = file.getFileName().toString();
            create(build.player, name.substring(0, name.lastIndexOf('.'))).write(Files.readAllBytes(file));
        }
        List<Path> sources = list(Path.of("framework"), ".java");
        for (int i = 1; i < args.length; i++) {
            sources.add(PLAYER.resolve(args[i]));
        }
        String errors = build.compile(sources);
        if (errors.isEmpty()) {
            errors = build.check(args[0]);
        }
        if (!errors.isEmpty()) {
            System.err.print(errors.replaceAll("(?m)^player/", ""));
            System.exit(REJECTED);
        }
        build.writeJar(args[0]);
    }

    private static List<Path> list(Path folder, String extension) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(f -> f.toString().endsWith(extension)).collect(Collectors.toCollection(ArrayList::new));
        }
    }

    private static ByteArrayOutputStream create(Map<String, ByteArrayOutputStream> classes, String name) {
        classes.put(name, new ByteArrayOutputStream());
        return classes.get(name);
    }

    private String compile(List<Path> sources) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        JavaFileManager toMemory = new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location to, String name, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return create(files.asPath(source).getParent().endsWith(PLAYER) ? player : framework, name);
                    }
                };
            }
        };
        // Inline concatenation spares a turn the tens of milliseconds that its first "a" + b takes.
        List<String> options = List.of("-proc:none", "-g", "-nowarn", "-Xmaxerrs", "20", "-XDstringConcat=inline",
            "-sourcepath", PLAYER.toString(), "-classpath", PLAYER.toString());
        StringWriter messages = new StringWriter();
        Iterable<? extends JavaFileObject> units = files.getJavaFileObjects(sources.toArray(new Path[0]));
        return compiler.getTask(new PrintWriter(messages), toMemory, null, options, null, units).call() ? "" : messages.toString();
    }

    /** Says why the class is not a player, if it is not. It is loaded, but not initialised. */
    private String check(String name) {
        ClassLoader loader = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String wanted) throws ClassNotFoundException {
                ByteArrayOutputStream code = framework.getOrDefault(wanted, player.get(wanted));
                if (code == null) {
                    throw new ClassNotFoundException(wanted);
                }
                return defineClass(wanted, code.toByteArray(), 0, code.size());
            }
        };
        try {
            Class<?> type = loader.loadClass(name);
            if (!loader.loadClass("VoronoiGraphPlayerAlgorithm").isAssignableFrom(type)) {
                return name + " must extend VoronoiPlayerAlgorithm or VoronoiGraphPlayerAlgorithm\n";
            }
            if (Modifier.isAbstract(type.getModifiers())) {
                return name + " is abstract: give a class that can be made\n";
            }
            type.getDeclaredConstructor(loader.loadClass("VoronoiGraph"));
            return "";
        } catch (NoSuchMethodException missing) {
            return name + " needs a constructor that takes a VoronoiGraph, and nothing else\n";
        } catch (UnsupportedClassVersionError newer) {
            return name + " was compiled for a newer Java than " + Runtime.version().feature() + ": give its .java file\n";
        } catch (ClassNotFoundException | LinkageError unusable) {
            return name + " cannot be loaded (" + unusable + "): put the classes that it uses beside it\n";
        }
    }

    private void writeJar(String name) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "GavelHost");
        manifest.getMainAttributes().putValue("Player", name);
        try (JarOutputStream jar = new JarOutputStream(System.out, manifest)) {
            add(jar, "", framework);
            add(jar, PLAYER + "/", player);
        }
    }

    private static void add(JarOutputStream jar, String folder, Map<String, ByteArrayOutputStream> classes) throws IOException {
        for (Map.Entry<String, ByteArrayOutputStream> entry : classes.entrySet()) {
            jar.putNextEntry(new JarEntry(folder + entry.getKey() + ".class"));
            entry.getValue().writeTo(jar);
        }
    }
}
