import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.spark.TaskContext;

/** Hive UDFs for the tests on a Spark cluster. */
public class Functions {
  public static class Shout extends UDF {
    public String evaluate(String text, int times) {
      return text == null ? "silence" : text.toUpperCase() + "!".repeat(times);
    }
  }

  /**
   * Gives its number back. The first task to meet 500 writes its process's ID to the file "started" in a folder.
   * It then waits for a file "go", and makes "killed" if it is interrupted first.
   */
  public static class Pause extends UDF {
    public long evaluate(long number, String folder) throws Exception {
      Path started = Path.of(folder, "started");
      if (number != 500 || Files.exists(started)) {
        return number;
      }
      Files.move(Files.writeString(Path.of(folder, "draft"), "" + ProcessHandle.current().pid()), started);
      while (!Files.exists(Path.of(folder, "go"))) {
        if (TaskContext.get().isInterrupted()) {
          Files.createFile(Path.of(folder, "killed"));
          break;
        }
        java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
      }
      return number;
    }
  }
}
