import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;

/** Reads a class file's constants, as section 4.4 of the JVM's specification lays them out. */
final class GavelClassFile {
    private static final int TEXT = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int STRING = 8;
    private static final int FIELD = 9;

    /** The bytes in each kind of constant but TEXT, by its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private GavelClassFile() {}

    /**
     * Reports whether code uses a field of another class, or has its name as a string, for
     * reflection. A variable or field of its own by that name does not count.
     */
    static boolean usesField(byte[] code, String owner, String field) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(code));
        in.skipBytes(8);
        int count = in.readUnsignedShort();
        int[] tags = new int[count];
        int[] first = new int[count];
        int[] second = new int[count];
        String[] texts = new String[count];
        for (int i = 1; i < count; i += tags[i] == LONG || tags[i] == DOUBLE ? 2 : 1) {
            tags[i] = in.readUnsignedByte();
            if (tags[i] == TEXT) {
                texts[i] = in.readUTF();
                continue;
            }
            first[i] = in.readUnsignedShort();
            if (tags[i] == FIELD) {
                second[i] = in.readUnsignedShort();
            } else {
                in.skipBytes(SIZES[tags[i]] - 2);
            }
        }
        for (int i = 1; i < count; i++) {
            if (tags[i] == STRING && field.equals(texts[first[i]])
                || tags[i] == FIELD && owner.equals(texts[first[first[i]]]) && field.equals(texts[first[second[i]]])) {
                return true;
            }
        }
        return false;
    }
}
