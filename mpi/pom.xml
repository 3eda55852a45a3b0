<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.hawser</groupId>
    <artifactId>hawser-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hawser</artifactId>
  <description>The Java MPI interface: packages org.hawser.mpi, mpi and org.hawser</description>

  <properties>
    <!--
      MPI's handles, and a program's buffers, are told apart by identity. Snippets are in a file of
      their own, which that check does not know of.
    -->
    <errorprone.exemptions>-Xep:ReferenceEquality:OFF -Xep:InvalidSnippet:OFF</errorprone.exemptions>
    <generated.api>${project.build.directory}/generated-sources/api</generated.api>
    <generated.mpj>${project.build.directory}/generated-sources/api-mpj</generated.mpj>
    <mpj.classes>${project.build.directory}/mpj-classes</mpj.classes>
    <jar.base>${project.build.directory}/${project.build.finalName}</jar.base>
  </properties>

  <dependencies>
    <!-- Without it, javac reports a missing class in place of a program's type errors. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>${jspecify.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For process groups, spawn, and -Dhawser.np. -->
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hawser</groupId>
      <artifactId>hawser-codegen</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <!--
    The names Cartcomm and Graphcomm differ from CartComm and GraphComm only in case, so on macOS and
    Windows they cannot share a folder. Their sources and classes have folders of their own, and first
    meet the others in the jar. That is made early, so that tests and other modules can use it.
  -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <implicit>none</implicit>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${generated.api}</root>
                <root>${generated.mpj}</root>
              </compileSourceRoots>
              <excludes>
                <exclude>mpi/Cartcomm.java</exclude>
                <exclude>mpi/Graphcomm.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <!-- The compile goal would make its folder the module's artifact. -->
          <execution>
            <id>compile-mpj</id>
            <phase>compile</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <useIncrementalCompilation>false</useIncrementalCompilation>
              <compileSourceRoots>
                <root>${generated.mpj}</root>
              </compileSourceRoots>
              <outputDirectory>${mpj.classes}</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/src/main/snippets</root>
                <root>${generated.mpj}</root>
              </compileSourceRoots>
              <testExcludes>
                <exclude>mpi/Cartcomm.java</exclude>
                <exclude>mpi/Graphcomm.java</exclude>
              </testExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>process-classes</phase>
          </execution>
          <!-- To compile against only: with both mpi.* and java.io.* imported, File is ambiguous. -->
          <execution>
            <id>jar-without-file</id>
            <phase>process-classes</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>mpj</classifier>
              <excludes>
                <exclude>mpi/File.class</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>generate-from-table</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <java classname="org.hawser.internal.codegen.api.ApiGenerator"
                      classpathref="maven.compile.classpath" fork="true" failonerror="true">
                  <jvmarg value="-XX:TieredStopAtLevel=1"/>
                  <arg file="src/main/table"/>
                  <arg file="src/main/template"/>
                  <arg file="${generated.api}"/>
                  <arg file="src/main/template-mpj"/>
                  <arg file="${generated.mpj}"/>
                </java>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>add-mpj-classes</id>
            <phase>process-classes</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy file="${org.jspecify:jspecify:jar}" todir="${project.build.directory}/annotations"/>
                <zip destfile="${jar.base}.jar" basedir="${mpj.classes}" update="true"
                     modificationtime="${project.build.outputTimestamp}"/>
                <zip destfile="${jar.base}-mpj.jar" basedir="${mpj.classes}" update="true"
                     modificationtime="${project.build.outputTimestamp}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classesDirectory>${jar.base}.jar</classesDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The generated sources go into the jars. -->
    <profile>
      <id>release</id>
      <properties>
        <apidocs>${project.build.directory}/apidocs</apidocs>
        <release.base>${project.build.directory}/release/${project.build.finalName}</release.base>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <configuration>
              <skipSource>true</skipSource>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>sources-and-javadoc</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <delete dir="${apidocs}"/>
                    <javadoc destdir="${apidocs}" packagenames="mpi,mpjbuf,org.hawser,org.hawser.mpi"
                             sourcepath="src/main/java:${generated.api}:${generated.mpj}"
                             modulepathref="maven.compile.classpath" encoding="UTF-8" failonerror="true"
                             windowtitle="Hawser ${project.version}" doctitle="Hawser ${project.version}">
                      <arg line="-quiet -notimestamp --no-fonts -Werror -Xdoclint:all,-missing"/>
                      <arg value="--snippet-path"/>
                      <arg file="src/main/snippets"/>
                      <arg value="-J-XX:TieredStopAtLevel=1"/>
                    </javadoc>
                    <zip destfile="${release.base}-javadoc.jar" basedir="${apidocs}"
                         modificationtime="${project.build.outputTimestamp}"/>
                    <zip destfile="${release.base}-sources.jar" modificationtime="${project.build.outputTimestamp}">
                      <fileset dir="src/main/java"/>
                      <fileset dir="${generated.api}"/>
                      <fileset dir="${generated.mpj}"/>
                    </zip>
                    <attachartifact file="${release.base}-javadoc.jar" classifier="javadoc" type="jar"/>
                    <attachartifact file="${release.base}-sources.jar" classifier="sources" type="jar"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>compile-mpj</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.main}</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
