// Makes 400 MiB of garbage before it plays. Given an argument, it keeps it all.
public class Garbage {
  public static void main(String[] args) throws Exception {
    var kept = new java.util.ArrayList<byte[]>();
    for (int mib = 0; mib < 400; mib++) {
      kept.add(new byte[1 << 20]);
      if (args.length == 0 && kept.size() == 60) kept.clear();
    }
    for (var in = new java.util.Scanner(System.in); in.hasNextLine(); in.nextLine())
      System.out.println("{\"ready\":true,\"pass\":true}");
  }
}
