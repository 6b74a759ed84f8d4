import java.util.Map;

/** Loads classes from memory. Those of its parent take precedence. */
final class GavelLoader extends ClassLoader {
    /** What stack traces call this loader, which tells the player's frames from the others. */
    static final String NAME = "player";

    private final Map<String, byte[]> classes;

    GavelLoader(Map<String, byte[]> classes) {
        super(NAME, GavelLoader.class.getClassLoader());
        this.classes = classes;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = classes.get(name);
        if (code == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, code, 0, code.length);
    }

    /** Loads the classes now, so that no turn has to. None of their code runs. */
    void preload() {
        for (String name : classes.keySet()) {
            try {
                Class.forName(name, false, this);
            } catch (ClassNotFoundException | LinkageError unusable) {
                // It fails again, with a stack trace, if the player ever uses it.
            }
        }
    }
}
